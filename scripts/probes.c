/* Measurements that Python cannot make of itself, for sections/costs.py. */

#include <signal.h>
#include <stdint.h>
#include <sys/time.h>

/* Independent look-ups, as the template engine makes them: one row of keys XOR a context. */
int64_t look_up(const int16_t *table, int bits, const uint32_t *keys, int count, int rounds) {
    int64_t sum = 0;
    uint32_t context = 1;
    for (int round = 0; round < rounds; round++) {
        context = context * 1664525u + 1013904223u;
        for (int i = 0; i < count; i++) sum += table[(keys[i] ^ context) >> (32 - bits)];
    }
    return sum;
}

int PyGILState_Check(void);
volatile long samples, samples_with_gil;

static void sample(int signal) {
    samples++;
    samples_with_gil += PyGILState_Check();
}

/* Interrupts the running thread each time it has used that much CPU time; 0 stops. */
void sample_every(int microseconds) {
    struct sigaction action = {.sa_handler = sample, .sa_flags = SA_RESTART};
    struct itimerval timer = {{0, microseconds}, {0, microseconds}};
    if (microseconds) samples = samples_with_gil = 0;
    sigaction(SIGPROF, &action, 0);
    setitimer(ITIMER_PROF, &timer, 0);
}

#if defined(__x86_64__)
/* The most that 8-bit instructions can do, on registers alone. Each returns its multiplications. */
#define TWELVE(step) step(0) step(1) step(2) step(3) step(4) step(5) step(6) step(7) step(8) step(9) step(10) step(11)
#define CLOBBERED(n) "xmm" #n,
#define AVX2_STEP(n) "vpmaddubsw %%ymm14, %%ymm15, %%ymm13; vpaddw %%ymm13, %%ymm" #n ", %%ymm" #n ";"
#define VNNI_STEP(n) "vpdpbusd %%zmm14, %%zmm15, %%zmm" #n ";"

int64_t peak_avx2(int rounds) {
    for (int round = 0; round < rounds; round++) __asm__ volatile(TWELVE(AVX2_STEP) ::: TWELVE(CLOBBERED) "xmm13");
    return (int64_t)rounds * 12 * 32;
}

int64_t peak_vnni(int rounds) {
    for (int round = 0; round < rounds; round++) __asm__ volatile(TWELVE(VNNI_STEP) ::: TWELVE(CLOBBERED) "xmm13");
    return (int64_t)rounds * 12 * 64;
}
#endif
