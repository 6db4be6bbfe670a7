#include "net/enet/datagram.h"

_Static_assert(BUNDLE_HEADER_BYTES == offsetof(ENetProtocolHeader, sentTime) &&
                   BUNDLE_PACKET_HEADER_BYTES == sizeof(ENetProtocolSendUnsequenced),
               "the network in memory charges what ENet sends");

static uint32_t get_16(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 8 | bytes[1];
}

static void put_16(uint8_t *bytes, size_t value) {
    bytes[0] = (uint8_t)(value >> 8);
    bytes[1] = (uint8_t)value;
}

static bool is_packet(const uint8_t *command) {
    return (command[0] & ENET_PROTOCOL_COMMAND_MASK) == ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED;
}

// The bytes that a command takes up, or 0 if it is not allowed.
static size_t command_bytes(const uint8_t *command, size_t left) {
    switch (command[0] & ENET_PROTOCOL_COMMAND_MASK) {
    case ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED:
        return left < sizeof(ENetProtocolSendUnsequenced)
                   ? 0
                   : sizeof(ENetProtocolSendUnsequenced) +
                         get_16(command + offsetof(ENetProtocolSendUnsequenced, dataLength));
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

bool enet_datagram_open(span bytes, enet_datagram *datagram) {
    if (bytes.size <= sizeof(ENetProtocolHeader)) {
        return false;
    }
    const uint32_t header = get_16(bytes.data);
    const size_t first = header & ENET_PROTOCOL_HEADER_FLAG_SENT_TIME ? sizeof(ENetProtocolHeader)
                                                                      : BUNDLE_HEADER_BYTES;
    *datagram = (enet_datagram){
        .peer_id = header & ENET_PROTOCOL_MAXIMUM_PEER_ID,
        .session_id =
            (header & ENET_PROTOCOL_HEADER_SESSION_MASK) >> ENET_PROTOCOL_HEADER_SESSION_SHIFT,
        .first = (ENetProtocolCommand)(bytes.data[first] & ENET_PROTOCOL_COMMAND_MASK),
        .header = {bytes.data, first},
        .commands = {bytes.data + first, bytes.size - first}};
    for (size_t at = first; at < bytes.size;) {
        const size_t used = command_bytes(bytes.data + at, bytes.size - at);
        if (used == 0 || used > bytes.size - at) {
            return false;
        }
        datagram->has_control |= !is_packet(bytes.data + at);
        at += used;
    }
    return !(header & ENET_PROTOCOL_HEADER_FLAG_COMPRESSED);
}

static span take_command(span *commands) {
    const span command = {commands->data, command_bytes(commands->data, commands->size)};
    *commands = (span){commands->data + command.size, commands->size - command.size};
    return command;
}

bool enet_datagram_next_packet(span *commands, span *packet) {
    while (commands->size > 0) {
        const span command = take_command(commands);
        if (is_packet(command.data) && command.size > BUNDLE_PACKET_HEADER_BYTES &&
            command.size <= BUNDLE_PACKET_HEADER_BYTES + INSTEP_MAX_PACKET_BYTES) {
            *packet = (span){command.data + BUNDLE_PACKET_HEADER_BYTES,
                             command.size - BUNDLE_PACKET_HEADER_BYTES};
            return true;
        }
    }
    return false;
}

size_t enet_datagram_copy_control(const enet_datagram *datagram, uint32_t peer_id, uint8_t *out) {
    size_t size = datagram->header.size;
    memcpy(out, datagram->header.data, size);
    put_16(out, get_16(out) - datagram->peer_id + peer_id);
    for (span left = datagram->commands; left.size > 0;) {
        const span command = take_command(&left);
        if (!is_packet(command.data)) {
            memcpy(out + size, command.data, command.size);
            size += command.size;
        }
    }
    return size;
}

enet_sender enet_sender_of(const ENetPeer *peer) {
    const uint32_t session = (uint32_t)peer->outgoingSessionID
                             << ENET_PROTOCOL_HEADER_SESSION_SHIFT;
    return (enet_sender){.header =
                             (uint16_t)((peer->outgoingPeerID & ENET_PROTOCOL_MAXIMUM_PEER_ID) |
                                        (session & ENET_PROTOCOL_HEADER_SESSION_MASK))};
}

bool enet_datagram_can_add(const uint8_t *datagram, size_t size, const enet_sender *to,
                           span packet) {
    return get_16(datagram) == to->header && bundle_can_merge(size, packet.size);
}

size_t enet_datagram_add(uint8_t *datagram, size_t size, enet_sender *to, span packet) {
    if (size == 0) {
        put_16(datagram, to->header);
        size = BUNDLE_HEADER_BYTES;
    }
    uint8_t *command = datagram + size;
    memset(command, 0, sizeof(ENetProtocolCommandHeader));
    command[0] = ENET_PROTOCOL_COMMAND_SEND_UNSEQUENCED | ENET_PROTOCOL_COMMAND_FLAG_UNSEQUENCED;
    put_16(command + offsetof(ENetProtocolSendUnsequenced, unsequencedGroup), ++to->packets);
    put_16(command + offsetof(ENetProtocolSendUnsequenced, dataLength), packet.size);
    memcpy(command + BUNDLE_PACKET_HEADER_BYTES, packet.data, packet.size);
    return size + BUNDLE_PACKET_HEADER_BYTES + packet.size;
}
