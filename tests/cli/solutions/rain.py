"""BOJ 14719 by its definition."""

input()
heights = [int(word) for word in input().split()]
print(sum(min(max(heights[: i + 1]), max(heights[i:])) - h for i, h in enumerate(heights)))
