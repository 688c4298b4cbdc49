# The variables that clang 22 exports from a GPU image, for a function "kernel" that counted 5 and 2.
.macro variable name, size
    .globl \name
    .type \name, @object
    .size \name, \size
\name:
.endm

.data
.p2align 3
variable __profc_kernel, 16
.Lcounters:
    .quad 5, 2
variable __profd_kernel, 64
.Lrecord:
    .byte 0x50, 0x48, 0x4c, 0x19, 0xf1, 0xaf, 0xda, 0xf3 # the name's MD5
    .quad 1, .Lcounters - .Lrecord, 0, 0, 0
    .long 2, 0, 0, 0
variable __llvm_profile_raw_version, 8
    .quad 10
.section __llvm_prf_names, "a"
variable __llvm_prf_nm, 8
    .ascii "\006\000kernel"
.section .note.GNU-stack, "", @progbits
