# Symbols that Rust's MSVC standard library expects from Microsoft's C runtime, and that mingw-w64 lacks.
.text
.globl __chkstk
__chkstk: jmp ___chkstk_ms

.data
.globl _fltused
_fltused: .long 0x9875
.globl "??_7type_info@@6B@"
"??_7type_info@@6B@": .quad 0
