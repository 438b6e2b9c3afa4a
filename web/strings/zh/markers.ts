import type { Catalogue } from "../en/index.ts";

export const markers: Catalogue["markers"] = {
  tags: {
    use_skills: "技能",
    user_steering: "工作期间发送",
    context_summary: "此前对话的摘要",
    goal: "目标",
    scheduled_task: "定时任务",
    background_task_done: "后台任务",
    model_switch_from: "已换用其他模型",
    handoff_from: "已转交",
    turn_aborted: "上一轮已停止",
    turn_retried: "上一轮已重试",
    files_rewound: "文件已回退",
    files_added: "已添加文件",
    file_reference: "已引用",
    user_command: "你的命令",
  },
  round: (round) => `第 ${round} 轮`,
  attachments: { file: "附件", image: "图片附件" },
};
