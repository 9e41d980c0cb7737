/** The part of jstat that is used. The package ships no types. */
declare module "jstat" {
  const jStat: {
    gammaln(x: number): number;
    erfc(x: number): number;
    /** From 1. Equal values share the mean of their ranks. */
    rank(values: readonly number[]): number[];
    beta: { inv(p: number, a: number, b: number): number };
    normal: {
      cdf(x: number, mean: number, deviation: number): number;
      inv(p: number, mean: number, deviation: number): number;
    };
    studentt: { cdf(x: number, freedom: number): number; inv(p: number, freedom: number): number };
  };
  export default jStat;
}
