-- Video Harness Bridge: applies the daemon's requests inside DaVinci Resolve, through a folder of files.
-- It is one file because Resolve Free lets a script load no other. docs/bridge.md describes the folder, and
-- video_harness/protocol/primitives.py the requests.

local MAILBOX = "@MAILBOX@" -- Filled in by `video-harness install`.
local FORMAT = 1
local IDLE_POLL_S, BRISK_POLL_S, BRISK_POLLS = 0.2, 0.02, 25
local PARK_ATTEMPTS, PARK_PAUSE_S = 3, 0.05

---- JSON ----

local json = {}
local List = {}
local MAX_DEPTH = 32
local UNESCAPED = { b = "\b", f = "\f", n = "\n", r = "\r", t = "\t", ['"'] = '"', ["\\"] = "\\", ["/"] = "/" }

-- Only tables marked here are written as arrays, so an empty one is never a guess.
function json.list(items)
    return setmetatable(items or {}, List)
end

local function number_text(number)
    return string.format(number % 1 == 0 and "%.0f" or "%.17g", number)
end

local function escape(character)
    return string.format("\\u%04x", character:byte())
end

function json.encode(value)
    local kind, parts = type(value), {}
    if kind == "string" then
        return '"' .. value:gsub('[%z\1-\31"\\]', escape) .. '"'
    elseif kind == "number" and math.abs(value) < math.huge then
        return number_text(value)
    elseif kind == "boolean" then
        return tostring(value)
    elseif kind ~= "table" then
        return "null"
    elseif getmetatable(value) == List then
        for index = 1, #value do parts[index] = json.encode(value[index]) end
        return "[" .. table.concat(parts, ",") .. "]"
    end
    for key, item in pairs(value) do parts[#parts + 1] = json.encode(key) .. ":" .. json.encode(item) end
    return "{" .. table.concat(parts, ",") .. "}"
end

local function utf8_bytes(code)
    if code < 0x80 then return string.char(code) end
    local tail, room_in_lead = "", 0x40
    repeat
        tail = string.char(0x80 + code % 0x40) .. tail
        code, room_in_lead = math.floor(code / 0x40), room_in_lead / 2
    until code < room_in_lead
    return string.char(0x100 - 2 * room_in_lead + code) .. tail
end

-- Null becomes nil, so a null field reads as one that was left out.
function json.decode(text)
    local at = 1

    local function take(pattern)
        local _, last, found = text:find(pattern, at)
        at = last and last + 1 or at
        return found
    end

    local function expect(pattern)
        return take(pattern) or error("Malformed JSON at byte " .. at, 0)
    end

    local function read_escape()
        if not take("^(u)") then return UNESCAPED[expect('^([bfnrt"\\/])')] end
        local code = tonumber(expect("^(%x%x%x%x)"), 16)
        if code >= 0xD800 and code < 0xDC00 then
            code = 0x10000 + (code - 0xD800) * 0x400 + tonumber(expect("^\\u([dD][c-fC-F]%x%x)"), 16) - 0xDC00
        end
        return utf8_bytes(code)
    end

    local function read_string()
        local parts = {}
        expect('^%s*(")')
        repeat
            parts[#parts + 1] = take('^([^"\\]*)')
            local closed = expect('^(["\\])') == '"'
            parts[#parts + 1] = closed and "" or read_escape()
        until closed
        return table.concat(parts)
    end

    local function read_members(closer, read_member)
        if take(closer) then return end
        repeat read_member() until not take("^%s*(,)")
        expect(closer)
    end

    local function read_value(depth)
        if depth > MAX_DEPTH then error("JSON nested too deeply at byte " .. at, 0) end
        take("^(%s*)")
        if text:sub(at, at) == '"' then
            return read_string()
        elseif take("^({)") then
            local object = {}
            read_members("^%s*(})", function()
                local key = read_string()
                expect("^%s*(:)")
                object[key] = read_value(depth + 1)
            end)
            return object
        elseif take("^(%[)") then
            local list = json.list()
            read_members("^%s*(%])", function() list[#list + 1] = read_value(depth + 1) end)
            return list
        elseif take("^(true)") then
            return true
        elseif take("^(false)") then
            return false
        elseif take("^(null)") then
            return nil
        end
        return tonumber(expect("^(%-?%d[%d.eE+-]*)")) or error("Malformed JSON number before byte " .. at, 0)
    end

    local value = read_value(1)
    expect("^%s*()$")
    return value
end

---- Finding things in Resolve ----

local app = resolve or Resolve and Resolve() or bmd.scriptapp("Resolve")
local TRACK_TYPES = { "video", "audio" }
local CLIP_PROPERTIES = { "File Path", "Proxy Media Path", "FPS", "Frames", "Start TC", "Type", "Online Status" }
local CLIP_METADATA = { "Keywords", "People", "Comments" }

local function fail(code, message)
    error({ code = code, message = message }, 0)
end

-- Resolve reports failure by answering false, nothing or an empty string.
local function granted(answer, action)
    if not answer or answer == "" then fail("refused", "Resolve refused to " .. action .. ".") end
    return answer
end

-- Resolve's lists carry a stray `__flags` key, which ipairs passes over.
local function each(list)
    return ipairs(list or {})
end

local function map(list, convert)
    local converted = json.list()
    for index, item in each(list) do converted[index] = convert(item) end
    return converted
end

local function page_of(list, request)
    local page = {}
    for index = 1, math.min(request.limit, #list - request.offset) do page[index] = list[request.offset + index] end
    return page
end

local function id_of(object)
    return object and object:GetUniqueId() or nil
end

-- With only the Project Manager open there may be a project, but there is no page.
local function open_project()
    local manager = app:GetProjectManager()
    local project = manager and manager:GetCurrentProject()
    return project and (app:GetCurrentPage() or "") ~= "" and project or nil
end

local function guarded_project(request)
    local project = open_project() or fail("no_project", "No project is open in Resolve.")
    if id_of(project) ~= request.project_id then fail("guard", "Another project is now open in Resolve.") end
    return project
end

-- Every clip in a bin and those inside it, each with where it was found.
local function walk(folder, path, entries)
    for index, clip in each(folder:GetClipList()) do
        entries[#entries + 1] = { clip = clip, bin = path, folder = folder, index = index }
    end
    for _, child in each(folder:GetSubFolderList()) do walk(child, path .. "/" .. child:GetName(), entries) end
    return entries
end

local function root_of(project)
    return granted(project:GetMediaPool():GetRootFolder(), "open the media pool")
end

-- Resolve has no lookup by id, so where each clip was last seen is kept, and checked before use.
local last_seen = { entries = {} }

local function find_entry(project, clip_id)
    local project_id = id_of(project)
    local entry = last_seen.project_id == project_id and last_seen.entries[clip_id]
    if entry and id_of((entry.folder:GetClipList() or {})[entry.index]) == clip_id then return entry end
    local root, entries = root_of(project), {}
    for _, found in ipairs(walk(root, root:GetName(), {})) do entries[id_of(found.clip)] = found end
    last_seen = { project_id = project_id, entries = entries }
    return entries[clip_id]
end

local function find_clip(project, clip_id)
    return (find_entry(project, clip_id) or fail("not_found", "The clip is no longer in the media pool.")).clip
end

local function path_of_bin(folder, path, bin_id)
    if id_of(folder) == bin_id then return path end
    for _, child in each(folder:GetSubFolderList()) do
        local found = path_of_bin(child, path .. "/" .. child:GetName(), bin_id)
        if found then return found end
    end
end

local function first_where(list, getter, wanted)
    for _, object in each(list) do
        if object[getter](object) == wanted then return object end
    end
end

local function top_level_bin(project, name)
    return first_where(root_of(project):GetSubFolderList(), "GetName", name)
end

local function timelines_of(project)
    local timelines = {}
    for index = 1, project:GetTimelineCount() or 0 do timelines[index] = project:GetTimelineByIndex(index) end
    return timelines
end

local function timeline_with_id(project, timeline_id)
    return first_where(timelines_of(project), "GetUniqueId", timeline_id)
end

local function find_timeline(project, timeline_id)
    return timeline_with_id(project, timeline_id) or fail("not_found", "The timeline is no longer in the project.")
end

local function find_owner(project, owner)
    return (owner.kind == "clip" and find_clip or find_timeline)(project, owner.id)
end

local function items_of(timeline)
    local items = {}
    for _, track_type in ipairs(TRACK_TYPES) do
        for track = 1, timeline:GetTrackCount(track_type) do
            for _, item in each(timeline:GetItemListInTrack(track_type, track)) do items[#items + 1] = item end
        end
    end
    return items
end

---- Describing them ----

local function as_text(value)
    return type(value) == "number" and string.format("%.14g", value) or value
end

local function pick_text(source, keys)
    local picked = {}
    for _, key in ipairs(keys) do
        local value = source and source[key]
        picked[key] = value ~= "" and as_text(value) or nil
    end
    return picked
end

local function describe_clip(clip, bin)
    return {
        clip_id = id_of(clip),
        name = clip:GetName(),
        bin = bin,
        properties = pick_text(clip:GetClipProperty(), CLIP_PROPERTIES),
        metadata = pick_text(clip:GetMetadata(), CLIP_METADATA),
        audio_mapping = clip.GetAudioMapping and clip:GetAudioMapping() or nil,
    }
end

local function describe_clip_in(project, clip)
    local entry = find_entry(project, id_of(clip))
    return describe_clip(clip, entry and entry.bin or "")
end

local function describe_timeline(timeline)
    return {
        timeline_id = id_of(timeline),
        name = timeline:GetName(),
        fps = as_text(timeline:GetSetting("timelineFrameRate")),
        start_frame = timeline:GetStartFrame(),
        start_timecode = timeline:GetStartTimecode(),
    }
end

local function describe_item(item)
    local clip = item:GetMediaPoolItem()
    return {
        start = item:GetStart(),
        ["end"] = item:GetEnd(),
        left_offset = math.floor(clip and item:GetLeftOffset() or 0),
        clip_id = id_of(clip),
    }
end

local function describe_resolve()
    local project = open_project()
    return {
        product = app:GetProductName(),
        version = app:GetVersionString(),
        project_id = id_of(project),
        project_name = project and project:GetName(),
        timeline_id = project and id_of(project:GetCurrentTimeline()),
    }
end

---- The primitives ----

-- Each takes the project, the request, and `before_write`, which fails if the request may no longer change anything.
local primitives = {}

local function pool_entries(project, part)
    local pool, root = project:GetMediaPool(), root_of(project)
    if part == "bin" then
        local bin = granted(pool:GetCurrentFolder(), "name the current bin")
        return walk(bin, path_of_bin(root, root:GetName(), id_of(bin)) or bin:GetName(), {})
    elseif part == "selected" then
        if not pool.GetSelectedClips then fail("failed", "Reading the selection needs Resolve 19.0.2 or later.") end
        return map(pool:GetSelectedClips(), function(clip) return { clip = clip } end)
    end
    return walk(root, root:GetName(), {})
end

function primitives.read_pool(project, request)
    local entries = pool_entries(project, request.part)
    local clips = map(page_of(entries, request), function(entry)
        return entry.bin and describe_clip(entry.clip, entry.bin) or describe_clip_in(project, entry.clip)
    end)
    return { clips = clips, total = #entries }
end

function primitives.read_clips(project, request)
    local clips = json.list()
    for index, clip_id in ipairs(request.clip_ids) do
        local entry = find_entry(project, clip_id)
        if not entry then return json.list() end
        clips[index] = describe_clip(entry.clip, entry.bin)
    end
    return clips
end

function primitives.import_media(project, request, before_write)
    local pool, root = project:GetMediaPool(), root_of(project)
    local editors_bin, bin = pool:GetCurrentFolder(), top_level_bin(project, request.bin_name)
    before_write()
    local imported, result = pcall(function()
        bin = bin or granted(pool:AddSubFolder(root, request.bin_name), "make the bin")
        granted(pool:SetCurrentFolder(bin), "open the bin")
        before_write()
        return pool:ImportMedia(request.paths)
    end)
    if editors_bin then pool:SetCurrentFolder(editors_bin) end
    if not imported then error(result, 0) end
    return map(result, function(clip) return describe_clip_in(project, clip) end)
end

function primitives.read_markers(project, request)
    local markers = json.list()
    for frame, marker in pairs(find_owner(project, request.owner):GetMarkers() or {}) do
        if type(marker) == "table" then
            markers[#markers + 1] = {
                frame = math.floor(frame),
                color = marker.color,
                name = marker.name,
                note = marker.note or "",
                duration = math.floor(marker.duration),
                custom_data = marker.customData or "",
            }
        end
    end
    table.sort(markers, function(a, b) return a.frame < b.frame end)
    return markers
end

local function add_marker(owner, marker)
    return owner:AddMarker(marker.frame, marker.color, marker.name, marker.note, marker.duration, marker.custom_data)
end

local function change_marker(owner, old, new, before_write)
    -- The editor's markers have no customData, so an empty one identifies nothing.
    if old and (old.custom_data == "" or owner:GetMarkerCustomData(old.frame) ~= old.custom_data) then return false end
    before_write()
    if old and not owner:DeleteMarkerAtFrame(old.frame) then return false end
    if not new or add_marker(owner, new) then return true end
    if old then add_marker(owner, old) end
    return false
end

function primitives.marker_upsert(project, request, before_write)
    local owner, made = find_owner(project, request.owner), map(request.changes, function() return false end)
    local any_made = false
    local finished, problem = pcall(function()
        for index, change in ipairs(request.changes) do
            made[index] = change_marker(owner, change.delete, change.add, before_write)
            any_made = any_made or made[index]
        end
    end)
    -- A failed guard says that nothing changed. Once something has, the answer says how far the batch got.
    if not finished and not (any_made and type(problem) == "table") then error(problem, 0) end
    return made
end

function primitives.ensure_timeline(project, request, before_write)
    local existing = first_where(timelines_of(project), "GetName", request.name)
    before_write()
    local timeline = existing or granted(project:GetMediaPool():CreateEmptyTimeline(request.name), "make the timeline")
    if id_of(project:GetCurrentTimeline()) ~= id_of(timeline) then -- Switching can move the playhead.
        granted(project:SetCurrentTimeline(timeline), "open the timeline")
    end
    for _, track_type in ipairs(TRACK_TYPES) do
        for _ = timeline:GetTrackCount(track_type) + 1, request.tracks do
            before_write()
            local added = track_type == "audio" and timeline:AddTrack("audio", "stereo")
                or track_type == "video" and timeline:AddTrack("video")
            granted(added, "add a track")
        end
    end
    local facts = describe_timeline(timeline)
    facts.created = not existing
    return facts
end

function primitives.list_timelines(project)
    return map(timelines_of(project), describe_timeline)
end

function primitives.read_track(project, request)
    local timeline = find_timeline(project, request.timeline_id)
    local everything, end_frame = items_of(timeline), timeline:GetStartFrame()
    for _, item in ipairs(everything) do end_frame = math.max(end_frame, item:GetEnd()) end
    local items = timeline:GetItemListInTrack(request.track_type, request.track) or {}
    return {
        items = map(page_of(items, request), describe_item),
        total = #items,
        item_count = #everything,
        end_frame = end_frame,
    }
end

local function guarded_timeline(project, request)
    local timeline = project:GetCurrentTimeline()
    if id_of(timeline) ~= request.timeline_id then fail("guard", "Another timeline is now open in Resolve.") end
    return timeline
end

local function guarded_items(project, request)
    local items = items_of(guarded_timeline(project, request))
    if #items ~= request.item_count then fail("guard", "The timeline has changed.") end
    return items
end

function primitives.timeline_place(project, request, before_write)
    local pool, infos = project:GetMediaPool(), {}
    for index, clip in ipairs(request.clips) do
        infos[index] = {
            mediaPoolItem = find_clip(project, clip.clip_id),
            startFrame = clip.start_frame,
            endFrame = clip.end_frame,
            recordFrame = clip.record_frame,
            trackIndex = clip.track_index,
            mediaType = clip.media_type,
        }
    end
    guarded_items(project, request)
    before_write(guarded_timeline)
    pool:AppendToTimeline(infos)
end

function primitives.remove_items(project, request, before_write)
    local timeline, doomed = guarded_timeline(project, request), {}
    for _, item in ipairs(guarded_items(project, request)) do
        if item:GetStart() >= request.from_frame then doomed[#doomed + 1] = item end
    end
    before_write(guarded_timeline)
    return #doomed == 0 or timeline:DeleteClips(doomed) == true
end

local function timecode_of(timeline)
    return granted(timeline:GetCurrentTimecode(), "show the playhead. The Media and Fusion pages have none")
end

-- Just after a timeline is made, Resolve may report a move that it did not make.
function primitives.park(project, request, before_write)
    local timeline, timecode = guarded_timeline(project, request), nil
    for _ = 1, PARK_ATTEMPTS do
        before_write(guarded_timeline)
        timeline:SetCurrentTimecode(request.timecode)
        timecode = timecode_of(timeline)
        if timecode == request.timecode then break end
        bmd.wait(PARK_PAUSE_S)
    end
    return timecode
end

function primitives.read_playhead(project)
    local timeline = project:GetCurrentTimeline() or fail("not_found", "No timeline is open in Resolve.")
    local timecode, item = timecode_of(timeline), timeline:GetCurrentVideoItem()
    local clip = item and item:GetMediaPoolItem()
    return {
        timeline = describe_timeline(timeline),
        timecode = timecode,
        item = item and describe_item(item) or nil,
        clip = clip and describe_clip_in(project, clip) or nil,
    }
end

function primitives.set_in_out(project, request, before_write)
    local clip = find_clip(project, request.clip_id)
    if not clip.SetMarkInOut then fail("failed", "Setting in and out points needs Resolve 19.1 or later.") end
    before_write()
    return (clip:SetMarkInOut(request.mark_in, request.mark_out) and project:GetMediaPool():SetSelectedClip(clip))
        == true
end

local function keywords_of(clip)
    return (clip:GetMetadata() or {}).Keywords or ""
end

function primitives.set_keywords(project, request, before_write)
    local clip = find_clip(project, request.clip_id)
    if keywords_of(clip) ~= request.expected then fail("guard", "The clip's keywords have changed.") end
    before_write()
    granted(clip:SetMetadata({ Keywords = request.keywords }), "write the keywords")
    return keywords_of(clip)
end

function primitives.remove_scratch(project, request, before_write)
    local pool, bin = project:GetMediaPool(), top_level_bin(project, request.bin_name)
    local scratch = request.timeline_id and timeline_with_id(project, request.timeline_id)
    local editors = request.restore_timeline_id and timeline_with_id(project, request.restore_timeline_id)
    before_write()
    if editors then project:SetCurrentTimeline(editors) end
    local timeline_removed = not scratch or pool:DeleteTimelines({ scratch }) == true
    local bin_removed = not bin or pool:DeleteFolders({ bin }) == true
    return timeline_removed and bin_removed
end

local function apply(request, is_wanted)
    local function check_wanted()
        if not is_wanted() then fail("expired", "The request expired before Resolve was free.") end
    end

    -- Expiry comes last, since Resolve can stall any of the calls before it.
    local function before_write(further_guard)
        local project = guarded_project(request)
        if further_guard then further_guard(project, request) end
        check_wanted()
    end

    check_wanted()
    if request.primitive == "describe" then return describe_resolve() end
    local primitive = primitives[request.primitive]
        or fail("failed", "The bridge is out of date. Run `video-harness install`, and start it again.")
    return primitive(guarded_project(request), request, before_write)
end

---- Files ----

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
local channel = io and with_io or fusion.OpenFile and with_fusion

local function path_of(name)
    return MAILBOX .. "/" .. name
end

local function exists(name)
    return bmd.fileexists(path_of(name))
end

local function read_lines(name)
    local file, lines = channel.open(path_of(name), false), {}
    if file then
        for line in channel.read, file do lines[#lines + 1] = line:gsub("[\r\n]+$", "") end
        channel.close(file)
    end
    return lines
end

local function write_lines(name, lines)
    local file = channel.open(path_of(name), true)
    if not file then return false end
    for _, line in ipairs(lines) do channel.write(file, line) end
    channel.close(file)
    return true
end

---- The loop ----

local token = bmd.createuuid():gsub("%W", "")

local function is_in_charge()
    return exists(token .. ".held") and not exists(token .. ".retired")
end

local function reply_to(lines, is_wanted)
    local succeeded, outcome = pcall(function()
        if lines[#lines] ~= "end" then fail("failed", "The request was cut short.") end
        local request = json.decode(table.concat(lines, "", 3, #lines - 1))
        return request and apply(request, is_wanted)
    end)
    if succeeded then return { result = outcome } end
    return { error = type(outcome) == "table" and outcome or { code = "failed", message = tostring(outcome) } }
end

local function serve_request()
    local lines = read_lines(token .. ".request")
    if #lines == 0 then return end
    local id, expires_at = lines[1]:match("^%x+$"), tonumber(lines[2] or "") or 0
    if not write_lines(token .. ".taken", { id or "" }) or not id then return end
    -- The daemon makes the reply file, and withdraws its request by deleting it.
    local reply_name = id .. ".reply"
    local reply = reply_to(lines, function()
        return os.time() < expires_at and exists(reply_name) and is_in_charge()
    end)
    if exists(reply_name) then write_lines(reply_name, { json.encode(reply), "end" }) end
end

-- While idle this only asks whether files exist: a `fusion:` call goes through Resolve's UI thread.
local function serve()
    local brisk_polls_left = 0
    while is_in_charge() do
        if exists(token .. ".request") and not exists(token .. ".taken") then
            serve_request()
            brisk_polls_left = BRISK_POLLS -- Requests come in runs.
        end
        brisk_polls_left = math.max(brisk_polls_left - 1, 0)
        bmd.wait(brisk_polls_left > 0 and BRISK_POLL_S or IDLE_POLL_S)
    end
end

-- With no file to write, Fusion's preferences are the one place where `video-harness doctor` can be told why.
local function give_up(reason)
    print("Video Harness Bridge cannot start. Run `video-harness doctor` in a terminal.")
    fusion:SetPrefs("Global.VideoHarness.VideoHarnessBridgeFailure", reason .. ":" .. number_text(os.time()))
    if fusion.SavePrefs then fusion:SavePrefs() end
end

local function main()
    if not channel then return give_up("no_file_channel") end
    -- Kept open, so that the daemon can tell a loop that Resolve has stalled from one that has ended.
    local held = channel.open(path_of(token .. ".held"), true)
    if not held then return give_up("no_mailbox") end
    local predecessor = (read_lines("bridge")[1] or ""):match("^%w+$")
    if predecessor then write_lines(predecessor .. ".retired", {}) end
    write_lines("bridge", { token, number_text(FORMAT), "end" })
    print("Video Harness Bridge is running.")
    local served, problem = pcall(serve)
    channel.close(held)
    if not served then error(problem, 0) end
end

main()
