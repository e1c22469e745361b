// Wraps Mesa's software Vulkan, passes it off as a real GPU, and fails as one can. Files in the working directory set the faults:
//
// - With faults/reset-at-NAME, the next call of the Vulkan function NAME loses the device.
// - With faults/refuse-NAME, a compute pipeline for the entry point NAME is refused.
// - With faults/no-memory, no more memory is given.
//
// It declares the little of Vulkan that it needs, so that the tests need no headers. It assumes 64-bit pointers.

#include <dlfcn.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4, UNKNOWN_ERROR = -13, DISCRETE_GPU = 2 };

// Every function here takes at most six integers or pointers, so one type passes the arguments of any.
#define PARAMETERS void *a, void *b, void *c, void *d, void *e, void *f
#define ARGUMENTS a, b, c, d, e, f
typedef int32_t (*Call)(PARAMETERS);
typedef Call (*Lookup)(void *, const char *);

struct Properties { uint32_t api, driver, vendor, device, type; };
struct Stage { uint32_t type; void *next; uint32_t flags, stage; void *module; const char *entry_point; };
struct PipelineInfo { uint32_t type; void *next; uint32_t flags; struct Stage stage; };

static atomic_bool lost;

#define LOSING_CALLS(each) \
    each(vkQueueSubmit) each(vkQueuePresentKHR) each(vkAcquireNextImageKHR) each(vkCreateSwapchainKHR) \
    each(vkGetSemaphoreCounterValue) each(vkWaitSemaphores) each(vkWaitForFences)

#define DEFINE_LOSING(name) \
    static Call real_##name; \
    static int32_t own_##name(PARAMETERS) { \
        if (access("faults/reset-at-" #name, F_OK) == 0) lost = 1; \
        return lost ? DEVICE_LOST : real_##name(ARGUMENTS); \
    }
LOSING_CALLS(DEFINE_LOSING)

static Call real_vkGetPhysicalDeviceProperties, real_vkCreateComputePipelines, real_vkAllocateMemory;
static Call real_vkGetDeviceProcAddr;

static int32_t own_vkGetPhysicalDeviceProperties(PARAMETERS) {
    real_vkGetPhysicalDeviceProperties(ARGUMENTS);
    ((struct Properties *)b)->type = DISCRETE_GPU;
    return 0;
}

static int32_t own_vkCreateComputePipelines(PARAMETERS) {
    char fault[256];
    snprintf(fault, sizeof fault, "faults/refuse-%s", ((struct PipelineInfo *)d)->stage.entry_point);
    return access(fault, F_OK) == 0 ? UNKNOWN_ERROR : real_vkCreateComputePipelines(ARGUMENTS);
}

static int32_t own_vkAllocateMemory(PARAMETERS) {
    return access("faults/no-memory", F_OK) == 0 ? OUT_OF_DEVICE_MEMORY : real_vkAllocateMemory(ARGUMENTS);
}

static Call wrapped(const char *wanted, Call real);

static Call own_vkGetDeviceProcAddr(void *device, const char *name) {
    return wrapped(name, ((Lookup)real_vkGetDeviceProcAddr)(device, name));
}

static Call wrapped(const char *wanted, Call real) {
#define WRAP(name) if (real && strcmp(wanted, #name) == 0) return real_##name = real, (Call)own_##name;
    LOSING_CALLS(WRAP)
    WRAP(vkGetPhysicalDeviceProperties) WRAP(vkCreateComputePipelines) WRAP(vkAllocateMemory) WRAP(vkGetDeviceProcAddr)
    return real;
}

static void *in_mesa(const char *name) {
    return dlsym(dlopen("libvulkan_lvp.so", RTLD_NOW), name);
}

int32_t vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
    return ((int32_t (*)(uint32_t *))in_mesa(__func__))(version);
}

Call vk_icdGetInstanceProcAddr(void *instance, const char *name) {
    return wrapped(name, ((Lookup)in_mesa(__func__))(instance, name));
}
