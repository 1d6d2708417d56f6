; Calls main with an on-chip stack, then idles.
	.section .start
	.global _start
_start:	jsr	@_main
	bclr	#7,@0xc4:8
1:	sleep
	bra	1b
	.ascii	"Do you byte, when I knock?"
