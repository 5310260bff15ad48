local data = {"NORTH", "SOUTH", "EAST", "WEST", "TAKE", "DROP", "LAMP", "SWORD", "THROW", "OPEN",
  "ENTER", "STAIRS", "KEY", "ROPE", "PEARL", "LOOK", "INVENTORY", "STONE", "NEST", "ERASE"}
local sub, w, c = string.sub, {}, 0
for _ = 1, 30000 do
  for i = 1, 20 do w[i] = data[i] end
  for i = 1, 19 do
    for j = i + 1, 20 do
      if w[i] > w[j] then w[i], w[j] = w[j], w[i] end
    end
  end
  for i = 1, 20 do
    for j = 1, 20, 4 do
      if sub(w[i], 1, 2) == sub(w[j], -2) then c = c + 1 end
    end
  end
end
print(c .. " " .. w[1])
