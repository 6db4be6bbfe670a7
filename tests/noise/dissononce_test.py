"""Checks our handshake and seal, byte for byte, against dissononce, an independent Noise library.

Usage: dissononce_test.py TRANSCRIPT_PROGRAM
"""

import hashlib
import subprocess
import sys

from dissononce.dh.x25519.private import PrivateKey
from dissononce.dh.x25519.x25519 import X25519DH
from dissononce.extras.dh.dangerous.dh_nogen import NoGenDH
from dissononce.extras.meta.protocol.factory import NoiseProtocolFactory

PROTOCOL = NoiseProtocolFactory().get_noise_protocol("Noise_NX_25519_ChaChaPoly_SHA256")
FIRST_CONTROL_NONCE = 1 << 62


def expect(name, ours, theirs):
    if ours != bytes(theirs):
        sys.exit(f"{name}: we have {ours.hex()}, and dissononce {bytes(theirs).hex()}")


def start(initiator, prologue, ephemeral, static=None):
    state = PROTOCOL.create_handshakestate(dh=NoGenDH(X25519DH(), PrivateKey(ephemeral)))
    state.initialize(PROTOCOL.pattern, initiator, prologue, s=static)
    return state


def check_packets(ours, way, cipher):
    counter = int.from_bytes(ours["counter"], "big")
    whole = counter.to_bytes(8, "little")
    cipher.set_nonce(counter)
    expect(f"data {way}", ours[f"data_{way}"], whole[:2] + cipher.encrypt_with_ad(b"", ours["text"]))
    cipher.set_nonce(FIRST_CONTROL_NONCE + counter)
    text = (counter + 1).to_bytes(8, "little") + ours["text"]
    expect(f"control {way}", ours[f"control_{way}"], whole + cipher.encrypt_with_ad(b"", text))


def check(ours):
    static = X25519DH().generate_keypair(PrivateKey(ours["server_static"]))
    client = start(True, ours["prologue"], ours["client_ephemeral"])
    server = start(False, ours["prologue"], ours["server_ephemeral"], static)

    first, second, payload = bytearray(), bytearray(), bytearray()
    client.write_message(b"", first)
    expect("the first message", ours["first"], first)
    server.read_message(ours["first"], bytearray())
    up, down = server.write_message(ours["payload"], second)
    expect("the second message", ours["second"], second)
    client.read_message(ours["second"], payload)
    expect("the payload", ours["read_back"], payload)
    expect("the server's key", ours["responder"], client.rs.data)
    expect("the client's hash", ours["client_hash"], client.symmetricstate.get_handshake_hash())
    expect("the server's hash", ours["server_hash"], server.symmetricstate.get_handshake_hash())
    digest = hashlib.blake2b(client.rs.data, digest_size=16).digest()
    expect("the fingerprint", ours["fingerprint"], digest)
    check_packets(ours, "up", up)
    check_packets(ours, "down", down)


def main():
    lines = subprocess.check_output([sys.argv[1]], text=True).splitlines()
    if len(lines) != 50:
        sys.exit(f"the transcript has {len(lines)} handshakes")
    for line in lines:
        fields = (field.split("=") for field in line.split())
        check({name: bytes.fromhex(value) for name, value in fields})


main()
