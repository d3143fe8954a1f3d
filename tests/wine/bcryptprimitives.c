// Rust's standard library imports ProcessPrng, which Wine 8 lacks.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL ProcessPrng(BYTE *buffer, SIZE_T length) { return RtlGenRandom(buffer, length); }
