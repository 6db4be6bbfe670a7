// Drives one tab of a headless Chromium, by its DevTools protocol over a pair of pipes.
import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';

/** Only a test that is failing waits this long. */
const PATIENCE_MS = 120000;
/** Chromium silently drops a page's downloads after the tenth in a second. */
const BETWEEN_DOWNLOADS_MS = 150;

const FLAGS = [
    '--headless', '--no-sandbox', '--disable-gpu', '--disable-dev-shm-usage', '--no-first-run',
    '--remote-debugging-pipe', '--disable-background-networking', '--disable-component-update',
    // Neither the page nor the browser itself can then reach anything by name.
    '--no-proxy-server', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
];

/** @type {Object<string, [key: string, keyCode: number]>} The keys that are not letters or digits. */
const NAMED_KEYS = {
    ArrowLeft: ['ArrowLeft', 37], ArrowUp: ['ArrowUp', 38], ArrowRight: ['ArrowRight', 39],
    ArrowDown: ['ArrowDown', 40], Space: [' ', 32], Tab: ['Tab', 9], Enter: ['Enter', 13],
    Escape: ['Escape', 27], Backspace: ['Backspace', 8], End: ['End', 35], F12: ['F12', 123],
    ControlLeft: ['Control', 17],
};

export const CONTROL = 2;

export const LAPTOP = {width: 1366, height: 650, density: 1, mobile: false};
export const PHONE = {width: 390, height: 750, density: 3, mobile: true};

/**
 * Waits until `look` gives something that `accept` takes, and returns that.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} look
 * @param {(seen: T) => unknown} [accept]
 * @param {number} [pauseMs] Between two looks.
 * @returns {Promise<T>}
 */
export async function until(what, look, accept = Boolean, pauseMs = 20) {
    for (const began = Date.now(); ; await sleep(pauseMs)) {
        const seen = await look();
        if (accept(seen)) {
            return seen;
        }
        if (Date.now() - began > PATIENCE_MS) {
            throw new Error(`gave up waiting for ${what}; last seen: ${JSON.stringify(seen)?.slice(-900)}`);
        }
    }
}

export class Tab {
    /** @type {string[]} Every address that the page asked for. */
    requests = [];
    /** @type {string[]} Its exceptions, and the errors on its console. */
    errors = [];
    /** @type {string[]} What it printed. */
    lines = [];

    #folder = mkdtempSync(join(tmpdir(), 'instep-chromium-'));
    #process = spawn('chromium', [...FLAGS, `--user-data-dir=${this.#folder}`, 'about:blank'],
                     {stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe']});
    /** @type {Map<number, {resolve: Function, reject: Function}>} */
    #waiting = new Map();
    #lastId = 0;
    /** @type {string | undefined} */
    #session;
    /** @type {Map<string, string>} The names of downloads, by the ids that they are saved under. */
    #names = new Map();
    /** @type {string[]} */
    #finished = [];
    /** @type {Set<string>} The navigations that have ended. */
    #loaded = new Set();

    /** @returns {Promise<Tab>} */
    static async open() {
        const tab = new Tab();
        tab.#listen();
        await tab.send('Browser.setDownloadBehavior',
                       {behavior: 'allowAndName', downloadPath: tab.#folder, eventsEnabled: true});
        const {targetId} = await tab.send('Target.createTarget', {url: 'about:blank'});
        tab.#session = (await tab.send('Target.attachToTarget', {targetId, flatten: true})).sessionId;
        for (const domain of ['Network', 'Runtime', 'Log', 'Page']) {
            await tab.send(`${domain}.enable`);
        }
        await tab.send('Page.setLifecycleEventsEnabled', {enabled: true});
        return tab;
    }

    #listen() {
        let unread = '';
        this.#process.stdio[4].setEncoding('utf8').on('data', (text) => {
            const messages = (unread + text).split('\0');
            unread = messages.pop();
            messages.forEach((message) => this.#take(JSON.parse(message)));
        });
        this.#process.on('exit', () => {
            this.#waiting.forEach(({reject}) => reject(new Error('Chromium has ended')));
        });
    }

    /** @param {{id?: number, result?: any, error?: any, method?: string, params?: any}} message */
    #take({id, result, error, method, params}) {
        if (id) {
            const {resolve, reject} = this.#waiting.get(id);
            this.#waiting.delete(id);
            error ? reject(new Error(error.message)) : resolve(result);
        } else if (method === 'Network.requestWillBeSent') {
            this.requests.push(params.request.url);
        } else if (method === 'Network.webSocketCreated') {
            this.requests.push(params.url);
        } else if (method === 'Runtime.exceptionThrown') {
            this.errors.push(params.exceptionDetails.exception?.description);
        } else if (method === 'Runtime.consoleAPICalled') {
            (params.type === 'log' ? this.lines : this.errors).push(params.args[0].value);
        } else if (method === 'Log.entryAdded' && params.entry.level === 'error') {
            this.errors.push(params.entry.text);
        } else if (method === 'Page.lifecycleEvent' && params.name === 'load') {
            this.#loaded.add(params.loaderId);
        } else if (method === 'Browser.downloadWillBegin') {
            this.#names.set(params.guid, params.suggestedFilename);
        } else if (method === 'Browser.downloadProgress' && params.state === 'completed') {
            this.#finished.push(params.guid);
        }
    }

    /** @type {(method: string, params?: object) => Promise<any>} */
    send(method, params = {}) {
        const id = ++this.#lastId;
        this.#process.stdio[3].write(
            JSON.stringify({id, method, params, sessionId: this.#session}) + '\0');
        return new Promise((resolve, reject) => this.#waiting.set(id, {resolve, reject}));
    }

    /** @type {(expression: string) => Promise<any>} */
    async evaluate(expression) {
        const answer = await this.send('Runtime.evaluate',
                                       {expression, returnByValue: true, awaitPromise: true});
        if (answer.exceptionDetails) {
            throw new Error(answer.result.description);
        }
        return answer.result.value;
    }

    /** @type {(screen: {width: number, height: number, density: number, mobile: boolean}) => Promise<void>} */
    async useScreen({width, height, density, mobile}) {
        await this.send('Emulation.setDeviceMetricsOverride',
                        {width, height, deviceScaleFactor: density, mobile});
        await this.send('Emulation.setTouchEmulationEnabled', {enabled: mobile});
    }

    /** @type {(url: string) => Promise<void>} Loads it afresh, even if only its fragment is new. */
    async load(url) {
        // Chromium may never answer a navigation that starts before the last one has ended.
        for (const next of ['about:blank', url]) {
            const {loaderId} = await this.send('Page.navigate', {url: next});
            await until(`${next} to load`, () => this.#loaded.has(loaderId));
        }
    }

    async reload() {
        const before = this.#loaded.size;
        await this.send('Page.reload');
        await until('the page to load again', () => this.#loaded.size > before);
    }

    /** @type {(hidden: boolean) => Promise<void>} Minimises the window, or brings it back. */
    async hide(hidden) {
        const {windowId} = await this.send('Browser.getWindowForTarget');
        await this.send('Browser.setWindowBounds',
                        {windowId, bounds: {windowState: hidden ? 'minimized' : 'normal'}});
        await until('the tab to hide or show', () => this.evaluate(`document.hidden === ${hidden}`));
    }

    /** @type {(pattern: RegExp) => Promise<string>} Waits for the canvas to describe itself so. */
    shows(pattern) {
        return until(String(pattern),
                     () => this.evaluate('document.querySelector("canvas")?.ariaLabel'),
                     (label) => pattern.test(label));
    }

    /** @type {(name: string) => Promise<void>} Saves one if INSTEP_SCREENSHOTS names a folder. */
    async screenshot(name) {
        if (process.env.INSTEP_SCREENSHOTS) {
            const {data} = await this.send('Page.captureScreenshot');
            writeFileSync(join(process.env.INSTEP_SCREENSHOTS, `${name}.png`), data, 'base64');
        }
    }

    /**
     * @param {'keyDown' | 'keyUp'} type
     * @param {string} code As in "KeyH" or "Digit2".
     */
    async key(type, code, modifiers = 0) {
        const last = code.at(-1);
        const [key, keyCode] = NAMED_KEYS[code] ?? [last.toLowerCase(), last.charCodeAt(0)];
        const text = type === 'keyDown' && key.length === 1 && !modifiers ? key : undefined;
        await this.send('Input.dispatchKeyEvent',
                        {type, code, key, windowsVirtualKeyCode: keyCode, modifiers, text});
    }

    /** @type {(code: string, modifiers?: number) => Promise<void>} */
    async press(code, modifiers = 0) {
        await this.key('keyDown', code, modifiers);
        await this.key('keyUp', code, modifiers);
    }

    /** @type {(letters: string) => Promise<void>} */
    async type(letters) {
        for (const letter of letters) {
            await this.press(`Key${letter.toUpperCase()}`);
        }
    }

    /** @type {(text: string) => Promise<void>} Presses Ctrl A and Ctrl V, with it on the clipboard. */
    async pasteOver(text) {
        await this.send('Emulation.setFocusEmulationEnabled', {enabled: true});
        await this.send('Runtime.evaluate', {
            expression: `navigator.clipboard.writeText(${JSON.stringify(text)})`,
            userGesture: true, awaitPromise: true,
        });
        await this.key('keyDown', 'ControlLeft', CONTROL);
        await this.press('KeyA', CONTROL);
        await this.press('KeyV', CONTROL);
        await this.key('keyUp', 'ControlLeft');
        await this.send('Emulation.setFocusEmulationEnabled', {enabled: false});
    }

    /** @type {(selector: string) => Promise<{x: number, y: number}>} Brings it into view. */
    centreOf(selector) {
        return until(`${selector} to be shown`, () => this.evaluate(`{
            const element = document.querySelector(${JSON.stringify(selector)});
            element.scrollIntoView();
            const {x, y, width, height} = element.getBoundingClientRect();
            width > 0 && {x: x + width / 2, y: y + height / 2};
        }`));
    }

    /** @type {(selector: string) => Promise<void>} */
    async clickElement(selector) {
        const {x, y} = await this.centreOf(selector);
        await this.click(x, y);
    }

    /** @type {(path: string) => Promise<void>} */
    async drop(path) {
        const data = {items: [], files: [path], dragOperationsMask: 1};
        for (const type of ['dragEnter', 'dragOver', 'drop']) {
            await this.send('Input.dispatchDragEvent', {type, x: 100, y: 100, data});
        }
    }

    /** @type {(x: number, y: number) => Promise<void>} */
    async click(x, y) {
        await this.send('Input.dispatchMouseEvent', {type: 'mouseMoved', x, y});
        for (const type of ['mousePressed', 'mouseReleased']) {
            await this.send('Input.dispatchMouseEvent', {type, x, y, button: 'left', clickCount: 1});
        }
    }

    /**
     * Puts a finger down at the first point, and lifts it at the last. The events carry their own
     * times, so that a busy machine does not turn a tap into a long press.
     * @param {...{x: number, y: number}} points
     */
    async touch(...points) {
        const timestamp = Date.now() / 1000;
        await Promise.all([...points, undefined].map((point, i) => {
            const type = i === 0 ? 'touchStart' : point ? 'touchMove' : 'touchEnd';
            return this.send('Input.dispatchTouchEvent',
                             {type, touchPoints: point ? [point] : [], timestamp: timestamp + i / 50});
        }));
    }

    /** @returns {Promise<{name: string, bytes: Buffer}>} */
    async nextDownload() {
        const id = await until('a download', () => this.#finished.shift());
        await sleep(BETWEEN_DOWNLOADS_MS);
        return {name: this.#names.get(id), bytes: readFileSync(join(this.#folder, id))};
    }

    async close() {
        const ended = once(this.#process, 'exit');
        this.#session = undefined;
        this.send('Browser.close').catch(() => {});
        await ended;
        rmSync(this.#folder, {recursive: true, force: true, maxRetries: 10});
    }
}
