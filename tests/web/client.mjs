// The client's page and the tutorial's, in Chromium, in matches with native players.
// Usage: node client.mjs NATIVE_BUILD WORK_FOLDER PONG_PAGE
import assert from 'node:assert/strict';
import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {test} from 'node:test';
import {pathToFileURL} from 'node:url';

import {LAPTOP, PHONE, Tab, until} from './chromium.mjs';

const [native, work, pongPage] = process.argv.slice(2);
const bin = (name) => join(native, 'bin', name);
const tutorial = (name) => join(native, 'tests/examples/tutorial', name);
const instep = (...words) => spawnSync(bin('instep'), words, {encoding: 'utf8'});

const tab = await Tab.open();
const printed = (pattern) => until(String(pattern), () => tab.lines.find((line) => pattern.test(line)));
let folders = 0;

/** Starts a program, which does not outlive the test. */
function start(t, path, words, env = {}) {
    const folder = join(work, `out-${++folders}`);
    const child = spawn(path, [...words, '--out', folder], {env: {...process.env, ...env}});
    const program = {folder, output: '', ended: once(child, 'close')};
    for (const stream of [child.stdout, child.stderr]) {
        stream.on('data', (text) => program.output += text);
    }
    program.says = (pattern) => until(String(pattern), () => program.output, (all) => pattern.test(all))
        .then((all) => all.match(pattern));
    program.tell = (command) => child.stdin.write(`${command}\n`);
    program.summary = () => JSON.parse(readFileSync(join(folder, 'summary.json')));
    t.after(() => child.kill('SIGKILL'));
    return program;
}

async function serve(t, words, env) {
    tab.lines.length = 0;
    const server = start(t, bin('instep-server'), ['--port', '0', '--http', '0', '--console', ...words], env);
    [, server.address] = await server.says(/listening on (\S+)\n/);
    [server.link] = await server.says(/http:\/\/127\.0\.0\.1:\d+\/#\w+(?=\s)/);
    return server;
}

/** The state of the last tick that the server has logged. */
function latestState(server, ...game) {
    const log = join(server.folder, 'match.instep');
    const {final_tick: tick} = JSON.parse(instep('replay', log, '--verify', '--json', ...game).stdout || '{}');
    return tick ? JSON.parse(instep('replay', log, '--dump', '--at', `${tick}`, ...game).stdout) : {};
}

const shipBecomes = (server, seat, accept) => until(
    `a ship for which ${accept}`, () => latestState(server).ships?.find((ship) => ship.seat === seat),
    (ship) => ship && accept(ship), 500);

/** Ends the match, and checks that the page and the others end on the server's hash. */
async function finish(server, ...others) {
    server.tell('stop');
    await Promise.all([server, ...others].map((program) => program.ended));
    const {final_tick: tick, final_hash: hash} = server.summary();
    for (const other of others) {
        assert.deepEqual([other.summary().final_tick, other.summary().final_hash], [tick, hash]);
    }
    const line = await printed(/^final tick/);
    assert.match(line, new RegExp(`^final tick ${tick}, hash ${hash}, desyncs \\d+$`));
    return {hash, line};
}

async function saveLog(pattern) {
    await tab.evaluate(`logs.value = [...logs.options].findLast(({value}) => ${pattern}.test(value)).value`);
    await tab.clickElement('#save');
    const {name, bytes} = await tab.nextDownload();
    writeFileSync(join(work, name), bytes);
    return join(work, name);
}

async function joinAtOnce(link) {
    await tab.load(link);
    await tab.shows(/^join screen/);
    await tab.press('Enter');
}

let desyncLog, matchLog;

await test('a browser and two native players on mobile end on one hash, after a desync', async (t) => {
    const server = await serve(t, ['--players', '3', '--lobby-host', 'server']);
    await tab.useScreen(LAPTOP);
    await tab.load(`${server.link}&net=mobile&corrupt=ships[0].pos.x@120`);
    await tab.shows(/^join screen: $/);
    await tab.type('ann');
    await tab.press('Enter');
    await tab.screenshot('client-laptop-join');
    await tab.press('Enter');
    await tab.shows(/^lobby: seat 0/);
    const natives = [1, 2].map(() => start(t, bin('instep-client'),
                                           [server.address, '--headless', '--bot', '--net', 'mobile']));
    await server.says(/seat 2/);
    await tab.type('hello');
    await tab.press('Enter');
    await natives[0].says(/ann.*hello/);
    await tab.screenshot('client-laptop-lobby');
    await tab.press('Escape');
    await tab.press('Enter');
    await tab.shows(/^playing/);

    for (const key of ['ArrowUp', 'Space']) {
        await tab.key('keyDown', key);
    }
    await shipBecomes(server, 0, (ship) => ship.thrusting && ship.shots > 0);
    await printed(/took the server's state/);
    await tab.screenshot('client-laptop-game');
    for (const key of ['ArrowUp', 'Space']) {
        await tab.key('keyUp', key);
    }
    await shipBecomes(server, 0, (ship) => !ship.thrusting);
    await tab.shows(/tick ([6-9]\d\d|\d{4,})/);

    const {hash, line} = await finish(server, ...natives);
    t.diagnostic(line);
    assert.match(line, /desyncs 1$/);
    assert.deepEqual(natives.map((player) => player.summary().desyncs), [0, 0]);
    await tab.shows(/^join screen: The server has closed/);

    desyncLog = await saveLog(/^desync-120-seat0/);
    const explained = JSON.parse(instep('desync', desyncLog, '--json').stdout);
    assert.deepEqual(explained.fields.map(({path}) => path), ['ships[0].pos.x']);
    assert.match(instep('desync', desyncLog).stdout,
                 /client .*wasm32[^]*Re-running the tick .* gave the server's state/);
    matchLog = await saveLog(/^match/);
    assert.match(instep('replay', matchLog, '--verify').stdout, new RegExp(`Verified +yes.* hash ${hash}`));
});

await test('a log that is dropped on the page opens in the viewer, even with no server', async () => {
    await tab.load(pathToFileURL(bin('instep-client.html')).href);
    await tab.shows(/^join screen/);
    await tab.drop(desyncLog);
    await tab.shows(/^replay of desync-120-seat0.instep: tick 120$/);
    await tab.press('ArrowLeft');
    await tab.shows(/tick 119$/);
    await tab.press('ArrowRight');
    await tab.shows(/tick 120$/);
    await tab.screenshot('client-laptop-viewer');
    await tab.press('F12');
    assert.equal((await tab.nextDownload()).bytes.toString('latin1', 1, 4), 'PNG');

    await tab.drop(matchLog);
    await tab.shows(/^replay of match.instep/);
    await tab.press('End');
    await tab.shows(new RegExp(`tick ${JSON.parse(instep('replay', matchLog, '--verify', '--json').stdout).final_tick}$`));
    await tab.press('Escape');
    await tab.shows(/^join screen: $/);

    writeFileSync(join(work, '<b>notes.txt'), 'These are only some notes, and not a match.');
    await tab.drop(join(work, '<b>notes.txt'));
    await tab.shows(/^join screen: Cannot view <b>notes.txt: .*not an Instep log/);
});

await test('lag keys work, a hidden tab comes back, and a reload keeps the seat', async (t) => {
    const server = await serve(t, ['--players', '1']);
    await joinAtOnce(`${server.link}&name=Zo%C3%AB&seat=3`);
    await server.says(/Zoë/);
    await tab.shows(/^playing: seat 3/);
    await tab.press('KeyM');
    await until('sound', () => tab.evaluate('Module.SDL2.audioContext?.currentTime > 0.2'));
    await tab.press('KeyM');
    for (let i = 0; i < 7; i++) {
        await tab.press('Digit2');
    }
    await tab.shows(/round trip ([5-9]\d\d|\d{4,}) ms/);
    await tab.press('Digit0');

    await tab.hide(true);
    await shipBecomes(server, 3, (ship) => ship.away);
    await tab.hide(false);
    await shipBecomes(server, 3, (ship) => !ship.away);

    await tab.evaluate('Module.instepSockets.forEach(({socket}) => socket.close())');
    await tab.key('keyDown', 'Space');
    await shipBecomes(server, 3, (ship) => ship.shots > 0);
    await tab.key('keyUp', 'Space');

    await tab.reload();
    await server.says(/came in again with a token/);
    await tab.shows(/^playing: seat 3/);
    await tab.key('keyDown', 'ArrowUp');
    await shipBecomes(server, 3, (ship) => ship.thrusting);
    await tab.key('keyUp', 'ArrowUp');

    await tab.press('Escape');
    await tab.shows(/^join screen: $/);
    await server.says(/left/);
    await tab.reload();
    await tab.shows(/^join screen: $/);
});

await test('a tab that is hidden in the lobby does not hold up the start', async (t) => {
    const server = await serve(t, []);
    await joinAtOnce(`${server.link}&name=ann`);
    await tab.shows(/^lobby/);
    await tab.hide(true);
    start(t, bin('instep-client'), [server.address, '--headless', '--bot']);
    await until('the start', () => latestState(server).ships?.length, Boolean, 500);
    await tab.hide(false);
    await tab.shows(/^playing: seat 0/);
    await finish(server);
});

await test('a wrong link or password gets its reason, and a lost seat can be replaced', async (t) => {
    const server = await serve(t, ['--players', '1'], {INSTEP_PASSWORD: 'sesame'});
    await tab.load(`${server.link}&net=moble`);
    await tab.shows(/^join screen: The link's 'net' is ignored.*mobile/);
    await joinAtOnce(`${server.link.split('#')[0]}#${'0'.repeat(32)}&name=ann`);
    await tab.shows(/^join screen: .*fingerprint/);

    async function givePassword() {
        await tab.shows(/^join screen: .*password/);
        await tab.type('sesame');
        await tab.press('Enter');
    }
    await tab.pasteOver(`${server.link}&net=lan`);
    await tab.press('Enter');
    await tab.shows(/^join screen: This link has options/);
    await tab.pasteOver(` ${server.link}\n`);
    await tab.press('Enter');
    await givePassword();
    await tab.shows(/^playing: seat 0/);
    await tab.reload();
    await tab.shows(/^join screen: .*password/);
    assert.doesNotMatch(await tab.evaluate('JSON.stringify([sessionStorage, localStorage])'), /sesame/);
    server.tell('kick ann');
    await server.says(/kicked/i);
    await givePassword();
    await tab.shows(/^join screen: Your seat is no longer held/);
    await tab.press('Enter');
    await tab.shows(/^playing/);
    await finish(server);
});

await test("a ticket goes to no other server than one that its link pins", async (t) => {
    instep('ticket', '--make-keys', join(work, 'studio'));
    const ticket = instep('ticket', '--key', join(work, 'studio.key'), '--match', 'final', '--name', 'Ada',
                          '--lifetime', '1h').stdout.trim();
    const server = await serve(t, ['--ticket-key', join(work, 'studio.pub'), '--ticket-match', 'final']);
    const [unpinned] = server.link.split('#');
    await tab.load(`${server.link}&name=ann&ticket=${ticket}`);
    await tab.shows(/^join screen/);
    await tab.pasteOver(unpinned);
    await tab.press('Enter');
    await tab.shows(/^join screen: .*needs a ticket/);

    await tab.load(`${unpinned}#seat=&ticket=${ticket}`);
    await tab.shows(/^join screen: The link's 'seat' is ignored/);
    await tab.pasteOver(server.link);
    await tab.press('Enter');
    await server.says(/Ada \(seat 0\) came in/);
});

await test('on a phone, touch alone joins and plays', async (t) => {
    const server = await serve(t, ['--lobby-host', 'server']);
    const other = start(t, bin('instep-client'), [server.address, '--headless', '--bot', '--seat', '1']);
    const tap = async (selector) => tab.touch(await tab.centreOf(selector));
    // The first of the form's buttons is at its bottom left.
    async function tapFirstButton() {
        const {height} = await tab.evaluate('canvas.getBoundingClientRect().toJSON()');
        await tab.touch({x: 80, y: height - 70});
    }
    await tab.evaluate('localStorage.clear(); sessionStorage.clear()');
    await tab.useScreen(PHONE);
    await tab.load(server.link);
    await tab.shows(/^join screen/);
    assert.equal(await tab.evaluate('document.documentElement.scrollWidth'), PHONE.width);
    await tap('#typing');
    await until('the field to be chosen', () => tab.evaluate('document.activeElement === typing'));
    await tab.send('Input.imeSetComposition', {text: 'Bib', selectionStart: 3, selectionEnd: 3});
    await tab.send('Input.insertText', {text: 'Bob'});
    await tab.screenshot('client-phone-join');
    await tapFirstButton();
    await server.says(/ Bob \(seat 0\)/);
    await tab.shows(/^lobby: seat 0/);
    await tab.screenshot('client-phone-lobby');
    await tapFirstButton();
    await tab.shows(/^playing/);

    const touchPoints = [{id: 0, ...await tab.centreOf('[data-key^=ArrowUp]')},
                         {id: 1, ...await tab.centreOf('[data-key^=Space]')}];
    await tab.send('Input.dispatchTouchEvent', {type: 'touchStart', touchPoints});
    await shipBecomes(server, 0, (ship) => ship.thrusting && ship.shots > 0);
    await tab.screenshot('client-phone-game');
    await tab.send('Input.dispatchTouchEvent', {type: 'touchEnd', touchPoints: []});
    await shipBecomes(server, 0, (ship) => !ship.thrusting);
    await finish(server, other);
    await tap('#view');
    await tab.shows(/^replay of match.instep/);
    await tab.screenshot('client-phone-viewer');
});

await test("the tutorial's Pong on a page plays against the native one", async (t) => {
    const server = await serve(t, ['--game', tutorial('pong.so'), '--page', pongPage]);
    await tab.useScreen(LAPTOP);
    await tab.load(server.link);
    await server.says(/seat 0/);
    const other = start(t, tutorial('pong-client'), [server.address, '--headless', '--bot']);
    await other.says(/playing from/);
    await tab.key('keyDown', 'ArrowUp');
    const log = join(server.folder, 'match.instep');
    const game = ['--game', tutorial('pong.so')];
    await until('the paddle to reach the top', () => latestState(server, ...game).paddle?.[0],
                (y) => y === -164, 500);
    await tab.key('keyUp', 'ArrowUp');
    const yellow = await tab.evaluate(`[...canvas.getContext('2d').getImageData(10, 30, 1, 1).data]`);
    assert.deepEqual(yellow, [255, 220, 60, 255]);
    await tab.screenshot('pong-laptop');
    server.tell('stop');
    assert.deepEqual([(await server.ended)[0], (await other.ended)[0]], [0, 0]);
    const {final_tick: tick, desyncs} = server.summary();
    assert.equal(desyncs, 0);
    await until('the page to end', () => tab.evaluate('news.textContent'),
                (text) => text.includes(`ended on tick ${tick}`));
    assert.equal(instep('replay', log, '--verify', ...game).status, 0);
});

await test('the pages asked for nothing but their servers, and had no error', () => {
    assert.deepEqual(tab.requests.filter((url) => !/^(data:|blob:|about:|file:|\w+:\/\/127\.0\.0\.1:)/.test(url)), []);
    // A page dials again once its server has gone.
    assert.deepEqual(tab.errors.filter((text) => !/^WebSocket connection to/.test(text)), []);
});

await tab.close();
