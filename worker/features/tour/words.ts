import { CHINESE_TOUR_REQUEST, TOUR_REQUEST } from "../../protocol/tour.ts";

export const en = {
  request: TOUR_REQUEST,
  plan:
    "I need data first, then something repeatable that totals it. A CSV file and a few lines " +
    "of awk will do, and both stay in the workspace afterwards.",
  opening:
    "This is a **scripted tour**: my words are written in advance, but every step really runs, " +
    "here in this tab. Open a step to see what it did.\n\nFirst, the data and the script.",
  total: "Total the sales by drink",
  doubt: "The café sells four drinks. Two names in that output are almost the same.",
  suspicion: (leader = "One drink"): string =>
    `${leader} comes first, but the report has both ` +
    "Cocoa and “Cocao”. That looks like a typing mistake, so I'll check the data.",
  find: "Find the odd spelling",
  fix: "One row is misspelt, which splits that drink's total. I'll fix it and count again.",
  totalAgain: "Total the corrected sales",
  answer: (drink: string, revenue: string, cups: string): string =>
    `**${drink} earns the most:** $${revenue} from ${cups} cups.`,
  upset: (leader: string): string =>
    ` Until the typing mistake was fixed, ${leader} seemed to be ahead.`,
  columns: "| Drink | Cups | Revenue |",
  source: "The figures come from `report.sh`:",
  end: "That's the tour. Reload the page and all of this is still here. ",
  noTotals: "The script printed no totals, so I have no answer to give. ",
  offScript: "I'm only the scripted tour, so I can't answer that. ",
  failed: (tool: string): string =>
    `The \`${tool}\` step did not go through, so the tour ends here. A real model ` +
    "would read the reason and look for another way. ",
  nextStep: "To give Floe a task of your own, connect a model on the **Models** page.",
};

export type TourWords = typeof en;

export const zh: TourWords = {
  request: CHINESE_TOUR_REQUEST,
  plan: "先要有数据，再要一个能反复运行的汇总方法。一个 CSV 文件加几行 awk 就够了，两者都会留在工作区里。",
  opening:
    "这是一段**脚本演示**：我说的话是预先写好的，但每一步都在此标签页中真实运行。" +
    "展开任意一步，就能看到它做了什么。\n\n先准备数据和脚本。",
  total: "按饮品汇总销售额",
  doubt: "咖啡馆只卖四种饮品，输出里却有两个名字几乎一样。",
  suspicion: (leader) =>
    `${leader ?? "有一种饮品"} 排在第一，但报表里同时有 Cocoa 和“Cocao”。看起来是拼写错误，我去核对一下数据。`,
  find: "查找可疑的拼写",
  fix: "有一行拼错了，这种饮品的销售额因此被分成了两份。我改正后重新统计。",
  totalAgain: "汇总改正后的销售额",
  answer: (drink, revenue, cups) => `**${drink} 最赚钱**：卖出 ${cups} 杯，收入 $${revenue}。`,
  upset: (leader) => `改正拼写之前，看起来是 ${leader} 领先。`,
  columns: "| 饮品 | 杯数 | 收入 |",
  source: "这些数字来自 `report.sh`：",
  end: "演示到此结束。刷新页面后，这些内容都还在。",
  noTotals: "脚本没有输出汇总结果，所以我无法给出答案。",
  offScript: "我只是脚本演示，回答不了这个问题。",
  failed: (tool) => `\`${tool}\` 这一步没有成功，演示到此为止。真正的模型会查看原因，另想办法。`,
  nextStep: "想把自己的任务交给 Floe，请在**模型**页面连接一个模型。",
};
