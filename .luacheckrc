-- Only what every Resolve sandbox leaves a script, plus `io`, which the bridge tests for,
-- and `require`, which the installed script defines.
std = {
    read_globals = {
        "error", "getmetatable", "io", "ipairs", "math", "pairs", "pcall", "print", "setmetatable", "string", "table",
        "tonumber", "tostring", "type",
        "require",
        "Resolve", "fusion", "resolve",
        bmd = { fields = { "createuuid", "fileexists", "scriptapp", "wait" } },
        os = { fields = { "time" } },
    },
}
include_files = { "lua_bridge" }
max_line_length = 120
