/** 16-bit floats, in bulk. Node 20 has no Float16Array, and polyfills convert value by value. */

const HALF_MAX = 0x7bff;

/** Rounds to the nearest half, ties to even; values out of range become the largest half. */
export function encodeHalves(values: Float32Array, target: Uint16Array, offset: number): void {
  const bits = new Int32Array(values.buffer, values.byteOffset, values.length);
  for (let index = 0; index < values.length; index++) {
    const sign = (bits[index]! >>> 16) & 0x8000;
    const magnitude = bits[index]! & 0x7fffffff;
    const half =
      magnitude < 0x38800000
        ? // Subnormal. Adding 2^52 leaves no room for a fraction, which rounds ties to even.
          Math.abs(values[index]!) * 2 ** 24 + 2 ** 52 - 2 ** 52
        : (magnitude - 0x38000000 + 0xfff + ((magnitude >>> 13) & 1)) >>> 13;
    target[offset + index] = sign | Math.min(half, HALF_MAX);
  }
}

const VALUES = Float32Array.from({ length: 0x10000 }, (_, half) => {
  const [exponent, fraction] = [(half >> 10) & 0x1f, half & 0x3ff];
  const magnitude = exponent === 0 ? fraction * 2 ** -24 : (1024 + fraction) * 2 ** (exponent - 25);
  return half & 0x8000 ? -magnitude : magnitude;
});

export function decodeHalves(halves: Uint16Array, target: Float32Array, offset: number): void {
  for (let index = 0; index < halves.length; index++) {
    target[offset + index] = VALUES[halves[index]!]!;
  }
}
