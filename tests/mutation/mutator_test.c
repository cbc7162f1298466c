/** @file
 * The mutator finds every site and no other, and a list of mutants demands reasons.
 */
#include "mutator.h"

#include <stdlib.h>

#include "../unit/unit.h"
#include "key_list.h"

static Arena arena;

static void expect_mutants(const char *source, const char *expected) {
    Mutants mutants = mutate(source, &arena);
    Text names = {0};
    for (uint32_t i = 0; i < mutants.count; i++) text_printf(&names, "%s\n", mutants.items[i].name);
    EXPECT_STRING(text_string(&names), expected);
    text_free(&names);
    free(mutants.items);
}

static void test_what_is_left_alone(void) {
    expect_mutants("", "");
    expect_mutants("// __syncthreads(); a < b\n/* atomicAdd(p, 1);\n a < b */", "");
    expect_mutants("#if A < 2 \\\n || B > 1\n#endif\n", "");
    expect_mutants("printf(\"a \\\" < b .gpu\", '\"'); /* a < b", "");
    expect_mutants("k<<<1, 2>>>(a << 1, b >> 1, p->x); vector<int> v; a >>= 1;", "");
}

static void test_synchronisation(void) {
    expect_mutants("  __syncthreads(); // Why.\n  __syncthreads();\n",
                   "drop-sync DROP(__syncthreads)();\nnarrow-scope __syncwarp();\n"
                   "drop-sync DROP(__syncthreads)(); #2\nnarrow-scope __syncwarp(); #2\n");
    expect_mutants("__threadfence();",
                   "drop-sync DROP(__threadfence)();\nnarrow-scope __threadfence_block();\n");
    expect_mutants("__syncwarp();",
                   "drop-sync DROP(__syncwarp)();\nshrink-mask __syncwarp(0x7FFFFFFF);\n");
    expect_mutants("__any_sync(m, p)", "shrink-mask __any_sync(0x7FFFFFFF & m, p)\n");
    expect_mutants("asm(\"ld.relaxed.gpu.u32\"); f(\".gpu\");",
                   "plain-atomic asm(\"ld.u32\"); f(\".gpu\");\n"
                   "narrow-scope asm(\"ld.relaxed.cta.u32\"); f(\".gpu\");\n");
}

static void test_atomics(void) {
    expect_mutants("if (f(a)) atomicOr_system(p, 1);",
                   "plain-atomic if (f(a)) Plain::atomicOr(p, 1);\n"
                   "split-atomic if (f(a)) Split::atomicOr(p, 1);\n"
                   "narrow-scope if (f(a)) atomicOr(p, 1);\n");
    expect_mutants("x = (int)atomicOr_block(p, 1);",
                   "plain-atomic x = (int)Plain::atomicOr(p, 1);\n"
                   "split-atomic x = (int)Split::atomicOr(p, 1);\n"
                   "reread x = (int)REREAD(atomicOr_block, p, 1);\n");
}

static void test_memory_orders(void) {
    expect_mutants("f(memory_order_acq_rel);\ng(memory_order_release, memory_order_relaxed);",
                   "drop-sync f(memory_order_acquire);\ndrop-sync f(memory_order_release);\n"
                   "drop-sync g(memory_order_relaxed, memory_order_relaxed);\n");
    expect_mutants("x.store(f(y), memory_order_seq_cst);\nx.load(memory_order_seq_cst);",
                   "drop-sync x.store(f(y), memory_order_release);\n"
                   "drop-sync x.load(memory_order_acquire);\n");
    expect_mutants("cuda::atomic_thread_fence(memory_order_seq_cst);",
                   "drop-sync DROP(cuda::atomic_thread_fence)(memory_order_seq_cst);\n"
                   "drop-sync cuda::atomic_thread_fence(memory_order_acq_rel);\n");
    expect_mutants("cuda::atomic_ref<int> x(y);\nx.load(o);\nx.fetch_or(1, o);\nx.wait(1);",
                   "plain-atomic x.plain_load(o);\nplain-atomic x.plain_fetch_or(1, o);\n"
                   "split-atomic x.split_fetch_or(1, o);\n");
}

static void test_bounds(void) {
    expect_mutants("i < n", "shift-bound i <= n\nshift-bound i + 1 < n\n");
    expect_mutants("i >= n", "shift-bound i > n\nshift-bound i + 1 >= n\n");
    Mutants mutants = mutate("a;\nb > c; // d\ne;\n", &arena);
    if (EXPECT_EQUAL(mutants.count, 2)) {
        EXPECT_EQUAL(mutants.items[0].line, 2);
        EXPECT_STRING(mutants.items[0].source, "a;\nb >= c; // d\ne;\n");
    }
    free(mutants.items);
}

static void test_scale(void) {
    expect_mutants(
        "__device__ void f() {\nconst unsigned lane = threadIdx.x % 32;\nint sum = lane;\n}",
        "narrow-type short sum = lane;\n");
    expect_mutants("void on_host(int *p) { int x = p[n]; while (x) {} }", "");
    expect_mutants(
        "__global__ void k(float *p, const float *q) {\nx = p[i];\ny = q[3];\nz = *p;\n}",
        "fix-array x = p[(i) % 2048];\ncached-load x = __ldg(&p[i]);\ncached-load z = "
        "__ldg(&*p);\n");
    expect_mutants(
        "__device__ void f() {\n__shared__ float sums[N];\nm = __activemask();\ng(m);\n}",
        "fix-array __shared__ float sums[(N) / 4];\nask-again g(__activemask());\n");
    Mutants mutants = mutate("__device__ void f() {\ndo g(); while (busy());\n}", &arena);
    if (EXPECT_EQUAL(mutants.count, 1))
        EXPECT_STRING(mutants.items[0].source,
                      "__device__ void f() { unsigned rounds_made = 0;\ndo g(); while (busy() && "
                      "++rounds_made < 1000);\n}");
    free(mutants.items);
}

static void test_key_lists(void) {
    KeyList keys = {0};
    Text problem = {0};
    EXPECT(key_list_read("# Note.\n\n01 a\n02 b\n    Why.\n", &arena, &keys, &problem));
    EXPECT_EQUAL(keys.count, 2);
    EXPECT(key_list_has(&keys, "02 b"));
    EXPECT(!key_list_has(&keys, "02"));
    EXPECT(!key_list_read("03 c\n\n04 d\n    Why.\n", &arena, &keys, &problem));
    EXPECT_CONTAINS(text_string(&problem), "03 c");
    EXPECT(!key_list_read("05 e", &arena, &keys, &problem));
    text_free(&problem);
    free(keys.items);
}

int main(void) {
    test_what_is_left_alone();
    test_synchronisation();
    test_atomics();
    test_memory_orders();
    test_bounds();
    test_scale();
    test_key_lists();
    arena_free(&arena);
    return unit_finish();
}
