/* SPDX-License-Identifier: GPL-2.0-or-later */

#include "qemu/osdep.h"
#include <gmodule.h>
#include "qapi/error.h"
#include "library.h"

#define FIND(name) \
    g_module_symbol(module, "fulmine_chip_" #name, (gpointer *)&lib->name)

bool fulmine_library_open(FulmineLibrary *lib, const char *path, Error **errp)
{
    GModule *module = g_module_open(path, G_MODULE_BIND_LOCAL);

    if (module && FIND(window) && FIND(create) && FIND(power_on) &&
        FIND(reset) && FIND(destroy) && FIND(report) && FIND(read) &&
        FIND(write) && FIND(execute) && FIND(advance) && FIND(state_size) &&
        FIND(save) && FIND(load) && FIND(resume)) {
        return true;
    }
    error_setg(errp, "cannot load the core: %s", g_module_error());
    return false;
}
