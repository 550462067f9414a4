import CLibevent

/// After one large block, glibc would keep all such blocks in each thread's heap, and so hold on to the sum of their
/// peaks. With a fixed threshold it gives them back to the system.
package func returnLargeBlocksToSystem() {
  #if canImport(Glibc)
    mallopt(M_MMAP_THRESHOLD, 512 << 10)
    mallopt(M_TRIM_THRESHOLD, 2 << 20)
  #endif
}
