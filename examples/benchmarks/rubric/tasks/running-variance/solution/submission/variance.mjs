export function textbook(values) {
  let [sum, squares] = [0, 0];
  for (const x of values) {
    sum += x;
    squares += x * x;
  }
  return squares / values.length - (sum / values.length) ** 2;
}

export function welford(values) {
  let [count, mean, spread] = [0, 0, 0];
  for (const x of values) {
    const step = x - mean;
    mean += step / ++count;
    spread += step * (x - mean);
  }
  return spread / count;
}
