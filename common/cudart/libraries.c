/** @file
 * The handles of NVIDIA's libraries. Shared set-up code often makes one that the program never
 * uses. Any call that computes with it has no definition here, and so is refused by name.
 */
#include <stdlib.h>

#include "standin.h"

/** Every library's status for success. */
enum { SUCCESS = 0 };

// Each macro stands for functions with more arguments than it names, which it leaves unread.
#define MAKES_HANDLE(name)                                                                         \
    int name(void **handle) {                                                                      \
        *handle = standin_allocate(1);                                                             \
        return SUCCESS;                                                                            \
    }
#define ENDS_HANDLE(name)                                                                          \
    int name(void *handle) {                                                                       \
        free(handle);                                                                              \
        return SUCCESS;                                                                            \
    }
/** These libraries' references say that it synchronises the device. */
#define ENDS_HANDLE_AND_WAITS(name, shown)                                                         \
    int name(void *handle) {                                                                       \
        standin_call(shown, (Request){.call = CALL_DEVICE_WAIT}, NULL);                            \
        free(handle);                                                                              \
        return SUCCESS;                                                                            \
    }
#define MAKES_PLAN(name)                                                                           \
    int name(int *plan) {                                                                          \
        *plan = ++plan_count;                                                                      \
        return SUCCESS;                                                                            \
    }
/** Its effect shows only in calls that are refused, or in a profiler. */
#define CHANGES_NOTHING(name)                                                                      \
    int name(void) {                                                                               \
        return SUCCESS;                                                                            \
    }

static _Atomic int plan_count;

// clang-format off
MAKES_HANDLE(cublasCreate_v2)
MAKES_HANDLE(cublasLtCreate)
MAKES_HANDLE(curandCreateGenerator)
MAKES_HANDLE(curandCreateGeneratorHost)
MAKES_HANDLE(cusparseCreate)
MAKES_HANDLE(cusolverDnCreate)
MAKES_HANDLE(cusolverSpCreate)
MAKES_HANDLE(cudnnCreate)

ENDS_HANDLE_AND_WAITS(cublasDestroy_v2, "cublasDestroy")
ENDS_HANDLE_AND_WAITS(cublasLtDestroy, "cublasLtDestroy")
ENDS_HANDLE_AND_WAITS(cudnnDestroy, "cudnnDestroy")
ENDS_HANDLE(curandDestroyGenerator)
ENDS_HANDLE(cusparseDestroy)
ENDS_HANDLE(cusolverDnDestroy)
ENDS_HANDLE(cusolverSpDestroy)

MAKES_PLAN(cufftCreate)
MAKES_PLAN(cufftPlan1d)
MAKES_PLAN(cufftPlan2d)
MAKES_PLAN(cufftPlan3d)
MAKES_PLAN(cufftPlanMany)

CHANGES_NOTHING(cublasSetStream_v2)
CHANGES_NOTHING(cublasSetMathMode)
CHANGES_NOTHING(cublasSetAtomicsMode)
CHANGES_NOTHING(cublasSetPointerMode_v2)
CHANGES_NOTHING(cublasSetWorkspace_v2)
CHANGES_NOTHING(curandSetStream)
CHANGES_NOTHING(curandSetPseudoRandomGeneratorSeed)
CHANGES_NOTHING(curandSetGeneratorOffset)
CHANGES_NOTHING(curandSetGeneratorOrdering)
CHANGES_NOTHING(cufftSetStream)
CHANGES_NOTHING(cufftDestroy)
CHANGES_NOTHING(cusparseSetStream)
CHANGES_NOTHING(cusparseSetPointerMode)
CHANGES_NOTHING(cusolverDnSetStream)
CHANGES_NOTHING(cusolverSpSetStream)
CHANGES_NOTHING(cudnnSetStream)
// CUDA 12 has these in a library, and later toolkits in a header.
CHANGES_NOTHING(nvtxMarkA)
CHANGES_NOTHING(nvtxRangePushA)
CHANGES_NOTHING(nvtxRangePushEx)
CHANGES_NOTHING(nvtxRangePop)
// clang-format on
