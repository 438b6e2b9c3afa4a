/** The message that starts the tour when sent to `TOUR_MODEL`. */
export const TOUR_REQUEST =
  "Which drink earns our café the most? Make up a week of sales, write a script that totals them, and check the result.";

/** The tour answers in the language that it was asked in. */
export const CHINESE_TOUR_REQUEST =
  "我们咖啡馆哪种饮品最赚钱？编一周的销售数据，写个脚本汇总，再核对一下结果。";

export function tourRequestIn(locale: string): string {
  return locale.startsWith("zh") ? CHINESE_TOUR_REQUEST : TOUR_REQUEST;
}
