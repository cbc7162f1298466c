// What nvcc includes before every file, in a form that clang 14 can read with CUDA 12 and 13.

// clang's texture support needs types that CUDA 12 removed.
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
#include <__clang_cuda_runtime_wrapper.h>

// clang turns `<<<...>>>` into this call when it does not recognise the toolkit's version.
extern "C" cudaError_t cudaConfigureCall(dim3 grid, dim3 block, size_t shared = 0,
                                         cudaStream_t stream = nullptr);

// A keyword to nvcc. Empty, it also suits the C++ library's `__attribute__((__noinline__))`.
#undef __noinline__
#define __noinline__

// Intrinsics that clang 14 does not declare.
__device__ float2 atomicAdd(float2 *address, float2 value);
__device__ float4 atomicAdd(float4 *address, float4 value);
template <class T> __device__ T __ldca(const T *address);
template <class T> __device__ T __ldcg(const T *address);
template <class T> __device__ T __ldcs(const T *address);
template <class T> __device__ T __ldcv(const T *address);
template <class T> __device__ T __ldlu(const T *address);
template <class T, class Value> __device__ void __stcg(T *address, Value value);
template <class T, class Value> __device__ void __stcs(T *address, Value value);
template <class T, class Value> __device__ void __stwb(T *address, Value value);
template <class T, class Value> __device__ void __stwt(T *address, Value value);
template <class T> __device__ T __reduce_add_sync(unsigned mask, T value);
template <class T> __device__ T __reduce_min_sync(unsigned mask, T value);
template <class T> __device__ T __reduce_max_sync(unsigned mask, T value);
__device__ unsigned __reduce_and_sync(unsigned mask, unsigned value);
__device__ unsigned __reduce_or_sync(unsigned mask, unsigned value);
__device__ unsigned __reduce_xor_sync(unsigned mask, unsigned value);
