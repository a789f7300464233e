-- What Lua 5.4 and LuaJIT have in common.
std = "min"
max_line_length = 120
read_globals = { "gptags" }
files["tests"] = { read_globals = { "test", "same", "fails", "is_luajit", "is_luau", "loadstring" } }
