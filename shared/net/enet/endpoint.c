#include "net/enet/endpoint.h"

#include "net/link_model.h"
#include "platform/socket.h"

enum {
    HOUR_MS = 3600000,
    WAITING_BYTES = 512 * 1024, // more than one call to ENet can read
    SMALLEST_MTU = INSTEP_MAX_PACKET_BYTES + 64,
    ROUND_DATAGRAMS = 16384, // so that a flood cannot keep an update from ending
    CALL_COST_DATAGRAMS = 16,
    MOST_FLUSH_FAILURES = 64
};

instep_status enet_endpoint_open(enet_endpoint *endpoint, ENetAddress address, size_t peers,
                                 int buffer_bytes, ENetInterceptCallback filter, void *owner,
                                 instep_error *error) {
    // Bandwidths stay 0: any other value turns on a second throttle that discards packets.
    *endpoint = (enet_endpoint){
        .host = enet_initialize() == 0 ? enet_host_create(&address, peers, 1, 0, 0) : NULL};
    if (!endpoint->host) {
        const instep_status status = address_bind_failed(address, error);
        enet_deinitialize();
        return status;
    }
    endpoint->host->peers[0].data = owner;
    endpoint->host->intercept = filter;
    // By default one peer can pin 32 MiB.
    endpoint->host->maximumPacketSize = INSTEP_MAX_PACKET_BYTES;
    endpoint->host->maximumWaitingData = WAITING_BYTES;
    // ENet's default buffers overflow at a few hundred datagrams.
    enet_socket_set_option(endpoint->host->socket, ENET_SOCKOPT_RCVBUF, buffer_bytes);
    enet_socket_set_option(endpoint->host->socket, ENET_SOCKOPT_SNDBUF, buffer_bytes);
    socket_close_on_exec(endpoint->host->socket);
    return INSTEP_OK;
}

static void free_last_packet(enet_endpoint *endpoint) {
    if (endpoint->last_packet) {
        enet_packet_destroy(endpoint->last_packet);
        endpoint->last_packet = NULL;
    }
}

void enet_endpoint_close(enet_endpoint *endpoint) {
    if (endpoint->host) {
        // No disconnect follows: it would make ENet discard the goodbye, if that is still unread.
        enet_endpoint_flush(endpoint);
        free_last_packet(endpoint);
        enet_host_destroy(endpoint->host);
        enet_deinitialize();
        endpoint->host = NULL;
    }
}

static uint32_t big_endian_16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

// The bytes that a command takes up, or 0 if Instep never sends its kind. Reliable, sequenced and
// fragmented packets would let a stranger park memory in ENet's queues.
static size_t command_bytes(const uint8_t *command, size_t left) {
    switch (command[0] & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        return left < sizeof(ENetProtocolSendUnsequenced)
                   ? 0
                   : sizeof(ENetProtocolSendUnsequenced) +
                         big_endian_16(command + offsetof(ENetProtocolSendUnsequenced, dataLength));
    case ENET_PROTOCOL_COMMAND_ACKNOWLEDGE:
    case ENET_PROTOCOL_COMMAND_CONNECT:
    case ENET_PROTOCOL_COMMAND_VERIFY_CONNECT:
    case ENET_PROTOCOL_COMMAND_DISCONNECT:
    case ENET_PROTOCOL_COMMAND_PING:
    case ENET_PROTOCOL_COMMAND_BANDWIDTH_LIMIT:
    case ENET_PROTOCOL_COMMAND_THROTTLE_CONFIGURE:
        return enet_protocol_command_size(command[0]);
    default:
        return 0;
    }
}

// ENet's filter for repeated unsequenced packets also discards those that are reordered across a
// multiple of 1,024, and all that follow 32,768 losses. The cores need no filter, so we number each
// datagram's packets from 0 and have ENet forget the numbers that it has seen.
static void renumber(uint8_t *command, uint8_t number) {
    if ((command[0] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED) {
        command[offsetof(ENetProtocolSendUnsequenced, unsequencedGroup)] = 0;
        command[offsetof(ENetProtocolSendUnsequenced, unsequencedGroup) + 1] = number;
    }
}

ENetProtocolCommand enet_endpoint_inspect(ENetHost *host, uint32_t *peer_number) {
    uint8_t *data = host->receivedData;
    const size_t size = host->receivedDataLength;
    if (size <= sizeof(ENetProtocolHeader)) {
        return ENET_PROTOCOL_COMMAND_NONE;
    }
    const uint32_t header = big_endian_16(data);
    const size_t first = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME
                             ? sizeof(ENetProtocolHeader)
                             : offsetof(ENetProtocolHeader, sentTime);
    uint8_t count = 0;
    for (size_t at = first; at < size; count++) {
        const size_t used = command_bytes(data + at, size - at);
        if (used == 0 || used > size - at || count == ENET_PROTOCOL_MAXIMUM_PACKET_COMMANDS) {
            return ENET_PROTOCOL_COMMAND_NONE;
        }
        renumber(data + at, count);
        at += used;
    }
    *peer_number = header & ENET_PROTOCOL_MAXIMUM_PEER_ID;
    if (*peer_number < host->peerCount) {
        host->peers[*peer_number].unsequencedWindow[0] = 0;
    }
    return (ENetProtocolCommand)(data[first] & ENET_PROTOCOL_COMMAND_MASK);
}

bool enet_endpoint_configure_peer(ENetPeer *peer) {
    // With a smaller MTU, packets would become reliable fragments, which pile up until
    // acknowledged.
    if (peer->mtu < SMALLEST_MTU) {
        enet_peer_reset(peer);
        return false;
    }
    // The default timeouts drop links that work. The cores keep their own silence timers.
    enet_peer_timeout(peer, ENET_PEER_TIMEOUT_LIMIT, HOUR_MS, HOUR_MS);
    // The default throttle discards packets when the round trip grows. It may only be set now.
    enet_peer_throttle_configure(peer, ENET_PEER_PACKET_THROTTLE_INTERVAL,
                                 ENET_PEER_PACKET_THROTTLE_SCALE, 0);
    // The cores measure round trip and loss for themselves. A ping is also reliable, so on a LAN it
    // would be sent to a vanished peer a dozen times in its first seconds.
    enet_peer_ping_interval(peer, UINT32_MAX);
    return true;
}

// ENet's own totals wrap at 32 bits, and leave out the IP and UDP headers.
static uint32_t count_traffic(enet_endpoint *endpoint) {
    ENetHost *host = endpoint->host;
    const uint64_t sent = host->totalSentPackets, received = host->totalReceivedPackets;
    endpoint->traffic.datagrams_sent += sent;
    endpoint->traffic.datagrams_received += received;
    endpoint->traffic.bytes_sent += host->totalSentData + sent * UDP_IP_HEADER_BYTES;
    endpoint->traffic.bytes_received += host->totalReceivedData + received * UDP_IP_HEADER_BYTES;
    host->totalSentPackets = host->totalReceivedPackets = 0;
    host->totalSentData = host->totalReceivedData = 0;
    return (uint32_t)received;
}

// enet_host_service visits every peer twice, so we call it only while the socket may hold more. Its
// result does not say whether it does: 0 may leave datagrams unread, and -1 may mean only that one
// datagram was oversized. The socket's own error does.
static bool service(enet_endpoint *endpoint, ENetEvent *event) {
    // Whenever a peer comes or goes, ENet would reliably send every other peer its bandwidth limit.
    endpoint->host->recalculateBandwidthLimits = 0;
    socket_clear_error();
    const int result = enet_host_service(endpoint->host, event, 0);
    const bool emptied = socket_last_error() == SOCKET_WOULD_BLOCK;
    const uint32_t cost = count_traffic(endpoint) + CALL_COST_DATAGRAMS;
    endpoint->round_budget =
        emptied || cost > endpoint->round_budget ? 0 : endpoint->round_budget - cost;
    return result > 0;
}

bool enet_endpoint_next_event(enet_endpoint *endpoint, uint64_t now_us, ENetEvent *event) {
    free_last_packet(endpoint);
    if (!endpoint->in_round || now_us != endpoint->round_us) {
        endpoint->round_us = now_us;
        endpoint->round_budget = ROUND_DATAGRAMS;
    }
    bool found = endpoint->in_round && enet_host_check_events(endpoint->host, event) > 0;
    while (!found && endpoint->round_budget > 0) {
        found = service(endpoint, event);
    }
    endpoint->in_round = found;
    endpoint->last_packet = found ? event->packet : NULL;
    return found;
}

void enet_endpoint_send(enet_endpoint *endpoint, ENetPeer *peer, span packet) {
    // Anything larger would turn into reliable fragments.
    if (packet.size == 0 || packet.size > INSTEP_MAX_PACKET_BYTES) {
        return;
    }
    // Sequenced packets are discarded when reordered, and reliable ones can take a minute.
    ENetPacket *made = enet_packet_create(packet.data, packet.size, ENET_PACKET_FLAG_UNSEQUENCED);
    if (made && enet_peer_send(peer, 0, made) != 0) {
        enet_packet_destroy(made);
    }
    endpoint->unflushed = true;
}

void enet_endpoint_flush(enet_endpoint *endpoint) {
    // ENet stops at the first peer that cannot be reached, which must not silence those after it.
    for (uint32_t failures = 0; endpoint->unflushed && failures < MOST_FLUSH_FAILURES; failures++) {
        socket_clear_error();
        enet_host_flush(endpoint->host);
        endpoint->unflushed = socket_last_error() > SOCKET_WOULD_BLOCK;
    }
}

instep_traffic enet_endpoint_traffic(enet_endpoint *endpoint) {
    count_traffic(endpoint);
    return endpoint->traffic;
}
