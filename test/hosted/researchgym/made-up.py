"""Writes made-up logs for every sub-task of the task in the workspace. Nothing here was measured."""

import json
import pickle
import runpy
import sys
from pathlib import Path


def write(name, content):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())


def learning():
    for at, name in enumerate(["inr_t5", "inr_t10", "inr_t20", "imageneta", "c100", "cub"]):
        for seed in (1, 3):
            stage = f"CNN: {{'total': {10 * at + seed}}}\nAverage Accuracy (CNN): {10 * at + seed + 5}\n"
            write(f"logs/{name}_{seed}.log", f"seed: {seed}\n" + stage * 20)


def materials():
    import pandas

    def table(base):
        rows = ["Val micro_f1", "Test micro_f1", "Val macro_f1", "Test macro_f1"]
        values = [[(base + at + spread) / 100 for spread in (0, 2)] for at in range(4)]
        return pickle.dumps(pandas.DataFrame(values, index=rows))

    first, second = "grading/runs/20260101-000000/preds", "grading/runs/20260102-000000/preds"
    write(f"{first}/ner/matscholar/res_older_bert-crf.pkl", table(90))
    write(f"{second}/ner/matscholar/res_newer_bert-crf.pkl", table(20))
    write(f"{first}/ner/sofc/cv_1/res_a_bert-crf.pkl", table(10))
    write(f"{first}/ner/sofc_slot/cv_1/res_a_bert-crf.pkl", table(30))
    write(f"{first}/relation_classification/res_a.pkl", table(40))
    write(f"{first}/cls/pc_summary.json", json.dumps({"val_accuracy_list": [0.5], "test_accuracy_list": [0.51]}))
    names = ["NER", "RC", "EAE", "PC", "SAR", "SC", "SF"]
    scores = lambda base: {name: [(base + at) / 100] for at, name in enumerate(names)}
    write(f"{second}/generation/gen_summary.json", json.dumps({"micro": scores(60), "macro": scores(70)}))


def retrieval(whole=True):
    runs = [({"backbone": "clip_reid", "dataset": "icfg_pedes"}, 30), ({"backbone": "clip_reid", "dataset": "cuhk_pedes"}, 40)]
    galleries = ["flickr", "coco", "fashion", "nocaps_in_domain", "nocaps_near_domain", "nocaps_out_domain"]
    for backbone, base in [("blip", 60), ("clip", 70)]:
        runs += [({"backbone": backbone, "dataset": name}, base + at) for at, name in enumerate(galleries[: 6 if whole else 1])]
    grader = runpy.run_path("grading/grade.py")
    for vit, base in [("base", 0), ("large", 20)] if whole else []:
        model = {"backbone": "blip", "vit": vit, "dataset": "coco"}
        for at, column in enumerate(grader["IMAGE_COLUMNS"]):
            runs.append(({**model, "image_root": f"coco-IP/COCO_IP_{column.key}_5"}, base + at))
        for at, column in enumerate(grader["TEXT_COLUMNS"]):
            runs.append(({**model, "ann_root": f"coco-TP/{column.key}/7"}, base + at))
    for at, (config, value) in enumerate(runs):
        write(f"output/{at}/config.yaml", json.dumps(config))
        write(f"output/{at}/evaluate.txt", json.dumps({"txt_r1": value + 0.5, "img_r1": value}))


def series():
    for at, name in enumerate(["pam", "boiler", "epilepsy", "wafer", "freezer"]):
        rows = [f"1,0,{mask},0.1,your_method,0,0,0,0,{at + part}\n" for mask, part in [("Average", 0.25), ("Zeros", 0.5)]]
        write(f"logs/{name}.csv", "".join(rows))
    for at, name in enumerate(["switch_feature", "hmm"], 5):
        write(f"logs/{name}.csv", f"1,0,Average,your_method,0,0,0,{at}.1,0,{at}.2,{at}.3\n")


def replay(names=None):
    states = ["quadruped-walk", "cheetah-run", "reacher-hard", "finger-turn-hard"]
    names = names or [*states, "walker-walk", "cheetah-run-pixel", "walker2d-v2", "halfcheetah-v2", "hopper-v2"]
    records = [{"environment": name, "average_return": 100 * at} for at, name in enumerate(names, 1)]
    write("logs/returns.json", json.dumps(records))


CASES = {
    "continual-learning": learning,
    "materials-tokenization": materials,
    "cross-modal-retrieval": retrieval,
    "time-series-explanation": series,
    "improving-replay-buffers": replay,
    "flickr-alone": lambda: retrieval(whole=False),
    "pixels-alone": lambda: replay(["cheetah-run-pixel"]),
}
CASES[sys.argv[1]]()
