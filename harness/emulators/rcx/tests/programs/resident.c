/* Firmware that a downloader can replace: it answers ping, version and delete, and shows 42. */
typedef unsigned char u8;
#define REGISTER(address) (*(volatile u8 *)(address))
#define SSR REGISTER(0xffdc)

static u8 receive(void) {
  for (;;) {
    u8 status = SSR, byte = REGISTER(0xffdd);
    if (status & 0x78) SSR = 0x87;
    if (status & 0x40) return byte;
  }
}

static void send(u8 byte) {
  while (!(SSR & 0x80)) {}
  REGISTER(0xffdb) = byte;
  SSR = 0x7f;
  receive(); /* its echo */
}

static void reply(u8 opcode, const u8 *data, u8 length) {
  u8 sum = opcode;
  send(0x55), send(0xff), send(0), send(opcode), send(~opcode);
  for (; length--; data++) send(*data), send(~*data), sum += *data;
  send(sum), send(~sum);
}

int main(void) {
  static const u8 version[] = {0, 3, 0, 1, 0, 4, 0, 2};
  u8 opcode = 0, previous, n;
  /* The ROM sets the serial port up, and draws. */
  asm volatile("push r6\n jsr @0x0688\n mov.w #0x3002,r6\n push r6\n mov.w #42,r6\n push r6\n"
               "mov.w #0x3001,r6\n jsr @0x1ff2\n adds #2,r7\n adds #2,r7\n jsr @0x27c8\n pop r6");
  REGISTER(0xf000) = 0x87;
  for (;;) {
    previous = opcode, opcode = receive();
    if ((u8)~opcode != previous) continue;
    n = previous & ~8;
    if (n != 0x10 && n != 0x15 && n != 0x65) continue;
    for (n = 2 * (previous & 7) + 2; n; n--) receive();
    reply(opcode, version, (previous & ~8) == 0x15 ? 8 : 0);
    if ((previous & ~8) == 0x65) break;
    opcode = 0;
  }
  REGISTER(0xf000) = 0;
  REGISTER(0xffcc) = 1;
  asm volatile("jmp @0x03ae");
  return 0;
}
