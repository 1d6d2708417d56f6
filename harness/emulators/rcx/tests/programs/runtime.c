/* The helpers that gcc calls. Debian's libgcc.a for the H8/300 has broken relocations. */
typedef unsigned long u32;

u32 multiply(u32 a, u32 b) {
  u32 product = 0;
  for (; b; a <<= 1, b >>= 1)
    if (b & 1) product += a;
  return product;
}

u32 quotient(u32 a, u32 b) {
  u32 result = 0, bit = 1;
  while (b < a && (long)b > 0) b <<= 1, bit <<= 1;
  for (; bit; b >>= 1, bit >>= 1)
    if (a >= b) a -= b, result |= bit;
  return result;
}

long signed_quotient(long a, long b) {
  long result = quotient(a < 0 ? -a : a, b < 0 ? -b : b);
  return (a ^ b) < 0 ? -result : result;
}

u32 rest(u32 a, u32 b) { return a - multiply(quotient(a, b), b); }
long signed_rest(long a, long b) { return a - multiply(signed_quotient(a, b), b); }

int __mulhi3(int a, int b) { return multiply(a, (unsigned)b); }
int __divhi3(int a, int b) { return signed_quotient(a, b); }
int __modhi3(int a, int b) { return signed_rest(a, b); }
unsigned __udivhi3(unsigned a, unsigned b) { return quotient(a, b); }
unsigned __umodhi3(unsigned a, unsigned b) { return rest(a, b); }

/* These get their second operand in r2 and r3, where a C function has it on the stack. */
#define LONG_HELPER(name, function)                                    \
  asm(".text\n.global ___" #name "\n___" #name ": push r3\n push r2\n" \
      "jsr @_" #function "\n adds #2,r7\n adds #2,r7\n rts")
LONG_HELPER(mulsi3, multiply);
LONG_HELPER(udivsi3, quotient);
LONG_HELPER(divsi3, signed_quotient);
LONG_HELPER(umodsi3, rest);
LONG_HELPER(modsi3, signed_rest);

void *memcpy(void *to, const void *from, unsigned size) {
  while (size--) ((char *)to)[size] = ((const char *)from)[size];
  return to;
}
