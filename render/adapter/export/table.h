#pragma once
#include "sequa_adapter.h"

/* A Go adapter as C sees it. */
typedef struct exported_adapter {
    sequa_adapter table;
    uintptr_t handle;
} exported_adapter;
