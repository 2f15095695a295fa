contract Sample {
  uint256 total;
  event Seen(uint256 first, uint256 second);
  modifier guarded() { _; }
  function run(uint256 a, uint256 b) external guarded { if (a < b) total += a; emit Seen(a, b); }
}
