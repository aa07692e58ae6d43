// Wine refuses a request for any Vulkan layer, though Linux's loader can put the validation layer under it. This
// loader drops the request, so that the tests run, and they still get that layer's messages.

#include <stdint.h>
#include <string.h>
#include <windows.h>

typedef struct {
    int32_t type;
    const void *next;
    uint32_t flags;
    const void *application;
    uint32_t layer_count;
    const char *const *layers;
    uint32_t extension_count;
    const char *const *extensions;
} InstanceCreateInfo;

static void *from_wine(void *instance, const char *name) {
    void *(*get)(void *, const char *) =
        (void *)GetProcAddress(LoadLibraryA("winevulkan.dll"), "vkGetInstanceProcAddr");
    return get(instance, name);
}

static int32_t create_instance(const InstanceCreateInfo *info, const void *allocator, void *instance) {
    int32_t (*create)(const InstanceCreateInfo *, const void *, void *) = from_wine(NULL, "vkCreateInstance");
    InstanceCreateInfo without_layers = *info;
    without_layers.layer_count = 0;
    return create(&without_layers, allocator, instance);
}

__declspec(dllexport) void *vkGetInstanceProcAddr(void *instance, const char *name) {
    return strcmp(name, "vkCreateInstance") == 0 ? (void *)create_instance : from_wine(instance, name);
}
