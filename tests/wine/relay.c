// Installed as git.exe and bash.exe under Wine: asks relay.py to run the Linux program of that name.
//
// Wine can start a Linux program, but can neither wait for it nor connect it to a pipe. relay.py describes the protocol.
#include <winsock2.h>
#include <windows.h>
#include <stdio.h>

#define BUFFER_SIZE 65536
#define RELAY_FAILURE_EXIT_CODE 125

static SOCKET connection;

static void send_frame(char kind, const char *data, int length) {
    static char frame[5 + 2 * BUFFER_SIZE];
    frame[0] = kind;
    memcpy(frame + 1, &length, 4);
    memcpy(frame + 5, data, length);
    send(connection, frame, 5 + length, 0);
}

static void send_text(char kind, const wchar_t *text) {
    static char utf8[2 * BUFFER_SIZE];
    send_frame(kind, utf8, WideCharToMultiByte(CP_UTF8, 0, text, wcslen(text), utf8, sizeof utf8, NULL, NULL));
}

static void receive_bytes(void *buffer, int length) {
    for (int offset = 0, count; offset < length; offset += count) {
        count = recv(connection, (char *)buffer + offset, length - offset, 0);
        if (count <= 0) ExitProcess(RELAY_FAILURE_EXIT_CODE);
    }
}

static DWORD WINAPI forward_input(void *unused) {
    static char buffer[BUFFER_SIZE];
    DWORD length;
    while (ReadFile(GetStdHandle(STD_INPUT_HANDLE), buffer, sizeof buffer, &length, NULL) && length > 0) {
        send_frame('0', buffer, length);
    }
    send_frame('0', "", 0);
    return 0;
}

int wmain(int argument_count, wchar_t **arguments, wchar_t **variables) {
    // Tests clear the environment, so the port and the token are in a file beside this program.
    wchar_t path[4096], address_path[4200], token[64];
    int port;
    GetModuleFileNameW(NULL, path, 4096);
    wcscat(wcscpy(address_path, path), L".address");
    FILE *address_file = _wfopen(address_path, L"r");
    if (!address_file || fwscanf(address_file, L"%d %63ls", &port, token) != 2) return RELAY_FAILURE_EXIT_CODE;

    WSADATA winsock_data;
    WSAStartup(MAKEWORD(2, 2), &winsock_data);
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port)};
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    connection = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(connection, IPPROTO_TCP, TCP_NODELAY, (char *)&(BOOL){TRUE}, sizeof(BOOL));
    if (connect(connection, (struct sockaddr *)&address, sizeof address)) return RELAY_FAILURE_EXIT_CODE;

    send_text('t', token);
    send_text('p', path);
    for (int index = 1; index < argument_count; index++) send_text('a', arguments[index]);
    for (; *variables; variables++) send_text('e', *variables);
    GetCurrentDirectoryW(4096, path);
    send_text('d', path);
    CreateThread(NULL, 0, forward_input, NULL, 0, NULL);

    for (;;) {
        static char buffer[BUFFER_SIZE];
        char kind;
        DWORD length;
        receive_bytes(&kind, 1);
        receive_bytes(&length, 4);
        receive_bytes(buffer, length);
        if (kind == 'x') ExitProcess((unsigned char)buffer[0]);
        WriteFile(GetStdHandle(kind == '1' ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE), buffer, length, &length, NULL);
    }
}
