// Operations that RV64GC has no one instruction for, at each width. Each line of the output is a
// digest of one of them. Casts saturate, as this is compiled with -fno-strict-float-cast-overflow.
#include <math.h>
#include <stdint.h>
#include <stdio.h>

#define APART static __attribute__((noinline))
#define COUNT(array) (sizeof array / sizeof *array)

static volatile uint64_t integers[] = {
    0, 1, 7, 8, 0x80, 0xff, 0x8000, 0x1234, 0x7fffffff, 0x80000000, 0xffffffe0, 0x100000000,
    0x0123456789abcdef, 0xfedcba9876543210, 0x8000000000000000, -1};
static volatile double numbers[] = {
    0.0, -0.0, 0.9, -0.9, -1, 127.5, 128, -129, 255.9, 256, 32768, -32769, 65536, 0x1p31, -0x1p31,
    -0x1.1p31, 0x1p32, 0x1p63, -0x1p63, 0x1p64, 1e300, INFINITY, -INFINITY, NAN, -NAN};

static uint64_t mix(uint64_t digest, uint64_t value) { return (digest ^ value) * 0x100000001b3 + (digest >> 29); }

#define ON_INTEGERS(name, type, value) \
  APART type name(type x, type y) { return value; } \
  __attribute__((constructor)) static void try_##name(void) { \
    uint64_t digest = 0; \
    for (unsigned i = 0; i < COUNT(integers); i++) \
      for (unsigned j = 0; j < COUNT(integers); j++) digest = mix(digest, name(integers[i], integers[j])); \
    printf(#name " %lx\n", digest); \
  }

#define CAST(name, from, to) \
  APART to name(from x) { return x; } \
  __attribute__((constructor)) static void try_##name(void) { \
    uint64_t digest = 0; \
    for (unsigned i = 0; i < COUNT(numbers); i++) digest = mix(digest, name(numbers[i])); \
    printf(#name " %lx\n", digest); \
  }

#define WIDTH(n) \
  ON_INTEGERS(ones##n, uint##n##_t, __builtin_popcountg(x)) \
  ON_INTEGERS(leading##n, uint##n##_t, __builtin_clzg(x, n)) \
  ON_INTEGERS(trailing##n, uint##n##_t, __builtin_ctzg(x, n)) \
  ON_INTEGERS(reversed##n, uint##n##_t, __builtin_bitreverse##n(x)) \
  ON_INTEGERS(left##n, uint##n##_t, __builtin_rotateleft##n(x, y)) \
  ON_INTEGERS(right##n, uint##n##_t, __builtin_rotateright##n(x, y)) \
  ON_INTEGERS(funnel##n, uint##n##_t, y % n ? x << y % n | y >> (n - y % n) : x) \
  ON_INTEGERS(unsigned_most##n, int##n##_t, (uint##n##_t)x > (uint##n##_t)y ? x : y) \
  ON_INTEGERS(through_float##n, uint##n##_t, (float)x / 2 + (double)y / 4) \
  CAST(float_to_signed##n, float, int##n##_t) \
  CAST(float_to_unsigned##n, float, uint##n##_t) \
  CAST(double_to_signed##n, double, int##n##_t) \
  CAST(double_to_unsigned##n, double, uint##n##_t)

WIDTH(8) WIDTH(16) WIDTH(32) WIDTH(64)
ON_INTEGERS(swapped16, uint16_t, __builtin_bswap16(x))
ON_INTEGERS(swapped32, uint32_t, __builtin_bswap32(x))
ON_INTEGERS(swapped64, uint64_t, __builtin_bswap64(x))

int main(void) { return 0; }
