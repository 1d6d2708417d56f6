; The routines that compiled code calls for what the H8/300 has no instruction for.
; Only those that a program needs are linked. The divisions give quotient and remainder.

define { i16, i16 } @__divide_u16(i16 %n, i16 %d) {
start:
  %n.high = lshr i16 %n, 8
  %small = icmp ult i16 %d, 256
  br i1 %small, label %by.byte, label %by.word

by.byte:
  %d.byte = trunc i16 %d to i8
  %first = call i16 @h8_divxu(i16 %n.high, i8 %d.byte)
  %carried = and i16 %first, -256
  %n.low = and i16 %n, 255
  %rest = or i16 %carried, %n.low
  %second = call i16 @h8_divxu(i16 %rest, i8 %d.byte)
  %q.high = shl i16 %first, 8
  %q.low = and i16 %second, 255
  %q.both = or i16 %q.high, %q.low
  %r.byte = lshr i16 %second, 8
  br label %done

; The quotient fits a byte, so eight steps of long division find it.
by.word:
  %bits.first = trunc i16 %n to i8
  br label %step

step:
  %left = phi i8 [ 8, %by.word ], [ %left.next, %stepped ]
  %bits = phi i8 [ %bits.first, %by.word ], [ %bits.next, %stepped ]
  %r = phi i16 [ %n.high, %by.word ], [ %r.next, %stepped ]
  %r.doubled = shl i16 %r, 1
  %top = icmp slt i8 %bits, 0
  %r.odd = add i16 %r.doubled, 1
  %r.shifted = select i1 %top, i16 %r.odd, i16 %r.doubled
  %bits.shifted = shl i8 %bits, 1
  %short = icmp ult i16 %r.shifted, %d
  br i1 %short, label %stepped, label %subtract

subtract:
  %r.less = sub i16 %r.shifted, %d
  %bits.set = or i8 %bits.shifted, 1
  br label %stepped

stepped:
  %bits.next = phi i8 [ %bits.shifted, %step ], [ %bits.set, %subtract ]
  %r.next = phi i16 [ %r.shifted, %step ], [ %r.less, %subtract ]
  %left.next = add i8 %left, -1
  %last = icmp eq i8 %left.next, 0
  br i1 %last, label %widen, label %step

widen:
  %q.byte = zext i8 %bits.next to i16
  br label %done

done:
  %quotient = phi i16 [ %q.both, %by.byte ], [ %q.byte, %widen ]
  %remainder = phi i16 [ %r.byte, %by.byte ], [ %r.next, %widen ]
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %pair = insertvalue { i16, i16 } %half, i16 %remainder, 1
  ret { i16, i16 } %pair
}

define { i32, i32 } @__divide_u32(i32 %n, i32 %d) {
start:
  br label %step

step:
  %left = phi i8 [ 32, %start ], [ %left.next, %stepped ]
  %bits = phi i32 [ %n, %start ], [ %bits.next, %stepped ]
  %r = phi i32 [ 0, %start ], [ %r.next, %stepped ]
  %r.doubled = shl i32 %r, 1
  %top = icmp slt i32 %bits, 0
  %r.odd = or i32 %r.doubled, 1
  %r.shifted = select i1 %top, i32 %r.odd, i32 %r.doubled
  %bits.shifted = shl i32 %bits, 1
  %short = icmp ult i32 %r.shifted, %d
  br i1 %short, label %stepped, label %subtract

subtract:
  %r.less = sub i32 %r.shifted, %d
  %bits.set = or i32 %bits.shifted, 1
  br label %stepped

stepped:
  %bits.next = phi i32 [ %bits.shifted, %step ], [ %bits.set, %subtract ]
  %r.next = phi i32 [ %r.shifted, %step ], [ %r.less, %subtract ]
  %left.next = add i8 %left, -1
  %last = icmp eq i8 %left.next, 0
  br i1 %last, label %done, label %step

done:
  %half = insertvalue { i32, i32 } poison, i32 %bits.next, 0
  %pair = insertvalue { i32, i32 } %half, i32 %r.next, 1
  ret { i32, i32 } %pair
}

define { i16, i16 } @__divide_i16(i16 %n, i16 %d) {
start:
  %n.size = call i16 @llvm.abs.i16(i16 %n, i1 false)
  %d.size = call i16 @llvm.abs.i16(i16 %d, i1 false)
  %signs = xor i16 %n, %d
  %sizes = call { i16, i16 } @__divide_u16(i16 %n.size, i16 %d.size)
  %q = extractvalue { i16, i16 } %sizes, 0
  %r = extractvalue { i16, i16 } %sizes, 1
  %differ = icmp slt i16 %signs, 0
  %q.negated = sub i16 0, %q
  %quotient = select i1 %differ, i16 %q.negated, i16 %q
  %negative = icmp slt i16 %n, 0
  %r.negated = sub i16 0, %r
  %remainder = select i1 %negative, i16 %r.negated, i16 %r
  %half = insertvalue { i16, i16 } poison, i16 %quotient, 0
  %pair = insertvalue { i16, i16 } %half, i16 %remainder, 1
  ret { i16, i16 } %pair
}

define { i32, i32 } @__divide_i32(i32 %n, i32 %d) {
start:
  %n.size = call i32 @llvm.abs.i32(i32 %n, i1 false)
  %d.size = call i32 @llvm.abs.i32(i32 %d, i1 false)
  %signs = xor i32 %n, %d
  %sizes = call { i32, i32 } @__divide_u32(i32 %n.size, i32 %d.size)
  %q = extractvalue { i32, i32 } %sizes, 0
  %r = extractvalue { i32, i32 } %sizes, 1
  %differ = icmp slt i32 %signs, 0
  %q.negated = sub i32 0, %q
  %quotient = select i1 %differ, i32 %q.negated, i32 %q
  %negative = icmp slt i32 %n, 0
  %r.negated = sub i32 0, %r
  %remainder = select i1 %negative, i32 %r.negated, i32 %r
  %half = insertvalue { i32, i32 } poison, i32 %quotient, 0
  %pair = insertvalue { i32, i32 } %half, i32 %remainder, 1
  ret { i32, i32 } %pair
}

define i8 @__count_ones(i16 %word, i8 %before) {
start:
  br label %test

test:
  %bits = phi i16 [ %word, %start ], [ %bits.next, %clear ]
  %count = phi i8 [ %before, %start ], [ %count.next, %clear ]
  %none = icmp eq i16 %bits, 0
  br i1 %none, label %done, label %clear

clear:
  %less = add i16 %bits, -1
  %bits.next = and i16 %bits, %less
  %count.next = add i8 %count, 1
  br label %test

done:
  ret i8 %count
}

define void @__memset(ptr %to, i8 %byte, i16 %length) {
start:
  br label %test

test:
  %left = phi i16 [ %length, %start ], [ %index, %fill ]
  %none = icmp eq i16 %left, 0
  br i1 %none, label %done, label %fill

fill:
  %index = add i16 %left, -1
  %target = getelementptr i8, ptr %to, i16 %index
  store i8 %byte, ptr %target, align 1
  br label %test

done:
  ret void
}

; Copies upward, which __memmove relies on.
define void @__memcpy(ptr %to, ptr %from, i16 %length) {
start:
  %end = getelementptr i8, ptr %from, i16 %length
  br label %test

test:
  %source = phi ptr [ %from, %start ], [ %source.next, %copy ]
  %target = phi ptr [ %to, %start ], [ %target.next, %copy ]
  %none = icmp eq ptr %source, %end
  br i1 %none, label %done, label %copy

copy:
  %byte = load i8, ptr %source, align 1
  store i8 %byte, ptr %target, align 1
  %source.next = getelementptr i8, ptr %source, i16 1
  %target.next = getelementptr i8, ptr %target, i16 1
  br label %test

done:
  ret void
}

define void @__memmove(ptr %to, ptr %from, i16 %length) {
start:
  %upward = icmp ult ptr %to, %from
  br i1 %upward, label %forward, label %test

forward:
  call void @__memcpy(ptr %to, ptr %from, i16 %length)
  br label %done

test:
  %left = phi i16 [ %length, %start ], [ %index, %copy ]
  %none = icmp eq i16 %left, 0
  br i1 %none, label %done, label %copy

copy:
  %index = add i16 %left, -1
  %source = getelementptr i8, ptr %from, i16 %index
  %byte = load i8, ptr %source, align 1
  %target = getelementptr i8, ptr %to, i16 %index
  store i8 %byte, ptr %target, align 1
  br label %test

done:
  ret void
}

define i16 @memcmp(ptr %first, ptr %second, i16 %length) {
start:
  %end = getelementptr i8, ptr %first, i16 %length
  br label %test

test:
  %a = phi ptr [ %first, %start ], [ %a.next, %compare ]
  %b = phi ptr [ %second, %start ], [ %b.next, %compare ]
  %none = icmp eq ptr %a, %end
  br i1 %none, label %done, label %compare

compare:
  %a.byte = load i8, ptr %a, align 1
  %b.byte = load i8, ptr %b, align 1
  %a.word = zext i8 %a.byte to i16
  %b.word = zext i8 %b.byte to i16
  %a.next = getelementptr i8, ptr %a, i16 1
  %b.next = getelementptr i8, ptr %b, i16 1
  %difference = sub i16 %a.word, %b.word
  %same = icmp eq i16 %difference, 0
  br i1 %same, label %test, label %done

done:
  %order = phi i16 [ 0, %test ], [ %difference, %compare ]
  ret i16 %order
}
