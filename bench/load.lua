-- For wrk: posts the file args[1], with a number that counts up from args[2] at each @N@.
local parts, number = {}, 0

function init(args)
  local body = assert(io.open(args[1])):read("*a")
  for part in (body .. "@N@"):gmatch("(.-)@N@") do parts[#parts + 1] = part end
  number = tonumber(args[2])
  wrk.method = "POST"
  wrk.headers["Content-Type"] = "application/json"
end

function request()
  number = number + 1
  return wrk.format(nil, nil, nil, table.concat(parts, string.format("%d", number)))
end

function done(summary, latency)
  local errors = summary.errors
  print(string.format(
    '{"requests":%d,"seconds":%f,"p99":%f,"errors":%d}',
    summary.requests, summary.duration / 1e6, latency:percentile(99) / 1e3,
    errors.connect + errors.read + errors.write + errors.status + errors.timeout))
end
