/** @file
 * A libFuzzer target for what a program may send down its pipe: the decoder, and the model of the
 * runtime behind it. `tests/fuzz/fuzz protocol FOLDER` runs it.
 */
#include <assert.h>
#include <signal.h>
#include <string.h>

#include "program/request.h"
#include "program/runtime.h"

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

static const char ptx[] = ".version 8.0\n.target sm_75\n.address_size 64\n"
                          ".global .attribute(.managed) .align 4 .u32 m = 1;\n"
                          ".global .align 4 .u32 v;\n"
                          ".visible .entry k(.param .u64 p) {\n"
                          ".reg .b64 %rd; .reg .b32 %r;\n"
                          "ld.param.u64 %rd, [p]; ld.u32 %r, [%rd]; st.u32 [%rd], %r; ret;\n}\n";

enum { MEMORY_LIMIT = 1 << 16, REMEMBERED = 8 };

typedef struct {
    Runtime *runtime;
    RequestReader reader;
    const uint8_t *next, *end;
    uint64_t handles[REMEMBERED]; ///< From the latest replies.
    uint32_t handle_count;
} Client;

/** False once the run is over. */
static bool feed(Client *client, const char *bytes, size_t size) {
    while (size) {
        RequestReader *reader = &client->reader;
        const RequestState state = request_read(reader, &bytes, &size);
        if (state != REQUEST_READY) return state == REQUEST_PARTIAL;
        Text reply = {0};
        if (!runtime_serve(client->runtime, &reader->request, &reader->payload, &reply))
            return false;
        Reply head;
        memcpy(&head, reply.data, sizeof head);
        assert(reply.length ==
               sizeof head + (head.protection_count + head.change_count) * sizeof(Protection) +
                   head.data_size + head.output_size);
        if (head.values[0] > UINT16_MAX)
            client->handles[client->handle_count++ % REMEMBERED] = head.values[0];
        text_free(&reply);
    }
    return true;
}

static uint8_t take_byte(Client *client) {
    return client->next < client->end ? *client->next++ : 0;
}

/** Chance would seldom hit a live handle, so a byte picks among values that mean something. */
static uint64_t take_word(Client *client) {
    const uint8_t byte = take_byte(client);
    const uint64_t low = byte & 31;
    switch (byte >> 5) {
    case 0:
    case 1: return low;
    case 2: return client->handles[low % REMEMBERED];
    case 3: return client->handles[low % REMEMBERED] + take_byte(client);
    case 4: return (low & 3) << 32 | low >> 2;
    case 5: return (uint64_t)(low & 1 ? SIGSEGV : SIGABRT) | (low & 2) << 31;
    case 6: return UINT64_C(1) << 2 * low;
    default: return UINT64_MAX - low;
    }
}

static bool feed_likely_request(Client *client) {
    Request request = {.call = take_byte(client) % CALL_COUNT, .name = "call"};
    request.role = take_byte(client) % ROLE_COUNT;
    request.thread = take_byte(client) % 3;
    request.stream = take_word(client);
    uint64_t words[sizeof(CopyRequest) / sizeof(uint64_t)] = {0};
    for (uint32_t i = 0, count = take_byte(client) % (COUNT_OF(words) + 1); i < count; i++)
        words[i] = take_word(client);
    memcpy(&request.copy, words, sizeof words);

    uint64_t payload[4] = {take_word(client)};
    request.payload_size = take_byte(client) % sizeof payload;
    if (request.call == CALL_FIND_KERNEL || request.call == CALL_FIND_VARIABLE)
        payload[0] = (uint8_t) "kmv"[payload[0] % 3];
    else if (request.call == CALL_LAUNCH)
        request.payload_size = sizeof(uint64_t);
    else if (request.call != CALL_COPY)
        request.payload_size = 0;
    return feed(client, (const char *)&request, sizeof request) &&
           feed(client, (const char *)payload, request.payload_size);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    static PtxModule *module;
    if (!module) {
        module = ptx_create();
        const bool is_read = ptx_add_unit(module, ptx, strlen(ptx), &(Text){0});
        assert(is_read);
        ptx_link(module);
    }
    HostCode host = {.may_skip_default = true};
    const Build build = {.module = module, .host = &host};
    const Trial trial = trial_for(&build, 1, SCHEDULE_SERIAL);
    RuntimeOptions options = {.trial = &trial, .limits = limits_default(), .call_limit = 200};
    options.limits.of[LIMIT_MEMORY] = MEMORY_LIMIT;
    options.limits.of[LIMIT_THREADS] = 256;
    Evidence evidence = {0};
    Client client = {
        .runtime = runtime_create(&options, &evidence), .next = bytes, .end = bytes + size};
    assert(client.runtime);
    if (take_byte(&client) % 4 == 0)
        feed(&client, (const char *)client.next, (size_t)(client.end - client.next));
    else
        while (client.next < client.end && feed_likely_request(&client)) continue;
    runtime_finish(client.runtime, "fails");
    runtime_destroy(client.runtime);
    evidence_free(&evidence);
    text_free(&client.reader.payload);
    return 0;
}
