local floor, a, s = math.floor, {}, 0
for i = 0, 200 do a[i] = 0 end
for r = 1, 20000 do
  for i = 1, 200 do
    local x = i * r + s
    x = x - floor(x / 997) * 997
    if x > 500 and a[i] < x then s = s + 1 end
    a[i] = x
  end
end
print(s)
