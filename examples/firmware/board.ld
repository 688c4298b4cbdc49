MEMORY {
  FLASH (rx) : ORIGIN = 0x00000000, LENGTH = 256K
  RAM (rw) : ORIGIN = 0x20000000, LENGTH = 64K
}
ENTRY(reset)

SECTIONS {
  .text : { KEEP(*(.vectors)) *(.text .text.*) } > FLASH
  .rodata : { *(.rodata .rodata.*) } > FLASH
  .init_array : { KEEP(*(.init_array*)) } > FLASH

  /* Records and names never change. Keep these names: the linker derives bounds from them. */
  __llvm_prf_data : { KEEP(*(__llvm_prf_data)) } > FLASH
  __llvm_prf_names : { KEEP(*(__llvm_prf_names)) } > FLASH

  /* Optional: lets `proftally report` tell which firmware a dump came from. */
  .note.gnu.build-id : {
    __build_id_start = .;
    KEEP(*(.note.gnu.build-id))
    __build_id_end = .;
  } > FLASH

  .data : { data_start = .; *(.data .data.*) data_end = .; } > RAM AT > FLASH
  data_image = LOADADDR(.data);

  /* Counters start as zeros, so they go in the range that the start-up code clears. */
  .bss (NOLOAD) : { zeroed_start = .; *(.bss .bss.* COMMON) } > RAM
  __llvm_prf_cnts (NOLOAD) : { *(__llvm_prf_cnts) } > RAM
  __llvm_prf_bits (NOLOAD) : { *(__llvm_prf_bits) } > RAM
  __llvm_prf_vals (NOLOAD) : { *(__llvm_prf_vals) } > RAM
  __llvm_prf_vnds (NOLOAD) : { *(__llvm_prf_vnds) } > RAM
  .zeroed_end (NOLOAD) : { zeroed_end = .; } > RAM

  stack_top = ORIGIN(RAM) + LENGTH(RAM);
  /DISCARD/ : { *(.ARM.exidx*) }
}
