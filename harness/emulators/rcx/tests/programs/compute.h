/* Shared by programs that must give the same results on the H8/300 and on the host.
   An int has 16 bits on one and 32 on the other, so every step is cast to a fixed width. */
typedef unsigned char u8;
typedef signed char s8;
typedef unsigned short u16;
typedef short s16;

#ifdef __H8300__
typedef unsigned long u32;
typedef long s32;
/* Results go to c000, after their count. */
static void emit(u32 value) {
  u16 *count = (u16 *)0xc000;
  ((u32 *)0xc002)[(*count)++] = value;
}
#else
#include <stdio.h>
typedef unsigned u32;
typedef int s32;
static void emit(u32 value) { printf("%u\n", value); }
#endif

static u32 state = 2463534242u;

/* Of any magnitude, so that small operands and zero come up too. */
static u32 next(void) {
  state ^= state << 13;
  state ^= state >> 17;
  state ^= state << 5;
  return state & 0x100 ? state : state >> (state & 31);
}
