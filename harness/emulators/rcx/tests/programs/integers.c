/* Every operator at every width, signed and unsigned. */
#include "compute.h"

#define OPERATORS(name, U, S, bits)                                                    \
  static void name(U a, U b) {                                                         \
    S x = a, y = b;                                                                    \
    u8 n = b % bits;                                                                   \
    emit((U)(a + b)), emit((U)(a - b)), emit((U)(1u * a * b)), emit((U)-a);            \
    emit(a & b), emit(a | b), emit(a ^ b), emit((U)~a);                                \
    emit((U)(1u * a << n)), emit(a >> n), emit((s32)(x >> n));                         \
    emit((U)(1u * a << 3 | a >> (bits - 3))), emit((s32)(x >> (bits - 2)));            \
    if (b) emit(a / b), emit(a % b);                                                   \
    if (y && y != -1) emit((s32)(x / y)), emit((s32)(x % y));                          \
    emit((a < b) | (a <= b) << 1 | (x < y) << 2 | (x <= y) << 3 | (a == b) << 4 |      \
         (x > 5) << 5 | (x >= -5) << 6 | (a > 100) << 7 | !a << 8);                    \
  }

OPERATORS(bytes, u8, s8, 8)
OPERATORS(words, u16, s16, 16)
OPERATORS(longs, u32, s32, 32)

int main(void) {
  u8 round;
  for (round = 0; round < 48; round++) {
    u32 a = next(), b = round % 8 ? next() : a;
    bytes(a, b), words(a, b), longs(a, b);
  }
  return 0;
}
