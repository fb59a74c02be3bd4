-- The mailbox's files, through whichever channel Resolve's sandbox leaves open.

local MAILBOX = "@MAILBOX@" -- Filled in by `video-harness install`.
local files = {}

local with_io = {
    open = function(path, writing) return io.open(path, writing and "wb" or "rb") end,
    read = function(file) return file:read("*l") end,
    write = function(file, line) file:write(line, "\n") end,
    close = function(file) file:close() end,
}
local with_fusion = {
    open = function(path, writing) return fusion:OpenFile(path, writing and 2 or 1) end,
    read = function(file) return file:ReadLine() end,
    write = function(file, line) file:WriteLine(line) end, -- Write silently drops a string.
    close = function(file) file:Close() end,
}
files.channel = io and with_io or fusion.OpenFile and with_fusion

function files.path_of(name)
    return MAILBOX .. "/" .. name
end

function files.exists(name)
    return bmd.fileexists(files.path_of(name))
end

function files.read_lines(name)
    local file, lines = files.channel.open(files.path_of(name), false), {}
    if file then
        for line in files.channel.read, file do lines[#lines + 1] = line:gsub("[\r\n]+$", "") end
        files.channel.close(file)
    end
    return lines
end

function files.write_lines(name, lines)
    local file = files.channel.open(files.path_of(name), true)
    if not file then return false end
    for _, line in ipairs(lines) do files.channel.write(file, line) end
    files.channel.close(file)
    return true
end

return files
