/* Conveniences over cJSON. Each takes NULL for a value that is missing. */
#ifndef PT_WORKFLOW_RUN_JSON_H
#define PT_WORKFLOW_RUN_JSON_H

#include "base/bytes.h"

#include <cjson/cJSON.h>

/* NULL unless `text` starts with JSON. */
static inline cJSON *pt_json_parse(pt_bytes text) {
    return text.size ? cJSON_ParseWithLength((const char *)text.data, text.size) : NULL;
}

/* Takes the variable, so that it suits PT_SCOPED. */
static inline void pt_json_free(cJSON **json) { cJSON_Delete(*json); }

static inline const cJSON *pt_json_member(const cJSON *object, const char *key) {
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

/* NULL unless the member is a string. */
static inline const char *pt_json_text(const cJSON *object, const char *key) {
    return cJSON_GetStringValue(pt_json_member(object, key));
}

#endif
