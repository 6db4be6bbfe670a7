#include "net/enet/handshakes.h"

#include "net/enet/endpoint.h"

// The server has checked the real address already, so every peer has the same one here.
static const socket_path pair_path = {.remote = {.host = {127, 0, 0, 1}, .port = 1}};

static int name_sender(ENetHost *host, ENetEvent *event) {
    (void)event;
    host->receivedAddress = address_to_enet(pair_path.remote);
    return 0;
}

bool enet_handshakes_open(enet_handshakes *enet, size_t peer_count) {
    ENetHost *host = enet_endpoint_open(NULL, peer_count, name_sender, NULL);
    intptr_t ends[2];
    if (!host || !socket_open_pair(ends)) {
        enet_endpoint_close(host);
        return false;
    }
    enet_socket_destroy(host->socket);
    host->socket = (ENetSocket)ends[1];
    *enet = (enet_handshakes){host, host->peers, peer_count, ends[0]};
    return true;
}

void enet_handshakes_close(enet_handshakes *enet) {
    enet->host->peers = enet->peers;
    enet->host->peerCount = enet->peer_count;
    enet_endpoint_close(enet->host);
    socket_close(enet->our_end);
}

size_t enet_handshakes_run(enet_handshakes *enet, size_t index, const enet_datagram *datagram,
                           server_socket *socket, const socket_path *path, size_t most_bytes) {
    uint8_t bytes[SERVER_DATAGRAM_BYTES];
    socket_datagram passed = {.path = pair_path, .data = bytes};
    if (datagram) {
        const bool dials = datagram->peer_id == ENET_PROTOCOL_MAXIMUM_PEER_ID;
        passed.size = enet_datagram_copy_control(datagram, dials ? datagram->peer_id : 0, bytes);
        socket_send(enet->our_end, &passed, 1);
    }
    enet->host->peers = &enet->peers[index];
    enet->host->peerCount = 1;
    for (ENetEvent event; enet_endpoint_service(enet->host, &event);) {
        if (event.type == ENET_EVENT_TYPE_CONNECT) {
            enet_endpoint_configure_peer(event.peer);
        }
    }
    size_t sent = 0;
    while (socket_receive(enet->our_end, &passed, 1, sizeof bytes) > 0) {
        if (sent + passed.size > most_bytes) {
            continue;
        }
        socket_datagram *answer = server_socket_add(socket, path);
        memcpy(answer->data, bytes, passed.size);
        answer->size = passed.size;
        sent += passed.size;
    }
    return sent;
}
