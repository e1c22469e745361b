// Stands in for the Vulkan loader, LOADER, and makes the driver fail while a file of the fault's name is in FOLDER.
// It presents every adapter as real hardware.

#include <dlfcn.h>
#include <stdint.h>
#include <string.h>
#include <unistd.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4, UNKNOWN = -13, DISCRETE_GPU = 2 };
typedef void *Any;
typedef Any (*Lookup)(Any, const char *);
struct Properties { uint32_t api, driver, vendor, device, type; };
struct Stage { uint32_t type; Any next; uint32_t flags, stage; Any module; const char *entry; };
struct Pipeline { uint32_t type; Any next; uint32_t flags; struct Stage stage; };

#define FAULT(name) (access(FOLDER "/" name, F_OK) == 0)

static Lookup look_up_for_device;
static void (*get_properties)(Any, struct Properties *);
static int (*allocate)(Any, Any, Any, Any);
static int (*compile)(Any, Any, uint32_t, const struct Pipeline *, Any, Any);
static int (*wait_for)(Any, Any, uint64_t);
static int (*get_progress)(Any, Any, Any);

static void faulty_get_properties(Any adapter, struct Properties *properties) {
    get_properties(adapter, properties);
    properties->type = DISCRETE_GPU;
}

static int faulty_allocate(Any device, Any request, Any allocator, Any memory) {
    return FAULT("no-memory") ? OUT_OF_DEVICE_MEMORY : allocate(device, request, allocator, memory);
}

static int faulty_compile(Any device, Any cache, uint32_t count, const struct Pipeline *all, Any allocator, Any made) {
    int refused = FAULT("no-solve") && !strcmp(all->stage.entry, "solve");
    return refused ? UNKNOWN : compile(device, cache, count, all, allocator, made);
}

// The work is left to finish, as a reset would have ended it.
static int faulty_wait_for(Any device, Any semaphores, uint64_t timeout) {
    int result = wait_for(device, semaphores, timeout);
    return FAULT("reset") ? DEVICE_LOST : result;
}

// Under "reset" the GPU hangs until it is waited for.
static int faulty_get_progress(Any device, Any semaphore, uint64_t *value) {
    *value = 0;
    return FAULT("reset-at-once") ? DEVICE_LOST : FAULT("reset") ? 0 : get_progress(device, semaphore, value);
}

static Any faulty(const char *name, Any real);

static Any faulty_look_up_for_device(Any device, const char *name) {
    return faulty(name, look_up_for_device(device, name));
}

static Any faulty(const char *name, Any real) {
#define REPLACE(call, ours) if (real && (!strcmp(name, call) || !strcmp(name, call "KHR"))) return ours = real, faulty_##ours;
    REPLACE("vkGetDeviceProcAddr", look_up_for_device)
    REPLACE("vkGetPhysicalDeviceProperties", get_properties)
    REPLACE("vkAllocateMemory", allocate)
    REPLACE("vkCreateComputePipelines", compile)
    REPLACE("vkWaitSemaphores", wait_for)
    REPLACE("vkGetSemaphoreCounterValue", get_progress)
    return real;
}

Any vkGetInstanceProcAddr(Any instance, const char *name) {
    Lookup look_up = dlsym(dlopen(LOADER, RTLD_NOW), "vkGetInstanceProcAddr");
    return faulty(name, look_up(instance, name));
}
