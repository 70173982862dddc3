"""The peers in eager PyTorch."""

import pathlib
import time

import model
import torch
import torch.nn.functional as F
from model import Array, Arrays, Settings, Work

torch.set_flush_denormal(True)
torch.backends.cudnn.allow_tf32 = False

OPS = model.Ops(
    xp=torch,
    linear=F.linear,
    sigmoid=torch.sigmoid,
    softplus=F.softplus,
    relu=F.relu,
    batch_norm=lambda x, scale, offset: F.batch_norm(x, None, None, scale, offset, training=True),
    squared_error=lambda a, b: F.mse_loss(a, b, reduction="sum"),
    whiten=lambda x, lower: torch.linalg.solve_triangular(lower.T, x, upper=True, left=False),
)


def device_of(settings: Settings) -> str:
    return "cuda" if settings["cuda"] else "cpu"


def products(_: Arrays, settings: Settings) -> Work:
    side, dtype = settings["side"], getattr(torch, settings["precision"])
    x = torch.full((side, side), 0.5, dtype=dtype, device=device_of(settings))

    def run_round() -> int:
        """Goes on for a fixed time, as a processor without bfloat16 is very slow at it."""
        count, start = 0, time.perf_counter()
        while time.perf_counter() - start < 0.3:
            (x @ x).max().item()
            count += 1
        return count

    return [(x @ x).max().item()], run_round


def steps(arrays: Arrays, settings: Settings) -> Work:
    method, device = settings["method"], device_of(settings)
    weights = {k: torch.tensor(v, device=device, requires_grad=True) for k, v in model.trainable(arrays).items()}
    x, y, target = (torch.tensor(arrays["data/" + name], device=device) for name in ("x", "y", "target"))
    deviations = torch.tensor(model.fixed_deviations(arrays, method), device=device)
    betas = method["momentum"], method["square_decay"]
    optimizer = torch.optim.Adam(weights.values(), method["lr"], betas, weight_decay=method["l2"], fused=True)

    def step(rows: Array, target_rows: Array) -> Array:
        optimizer.zero_grad()
        unlabelled = target[target_rows] if settings["adapts"] else None
        loss = model.loss(OPS, settings, deviations, weights, x[rows], y[rows], unlabelled)
        loss.backward()
        optimizer.step()
        return loss.detach()

    first = slice(method["batch"])
    source_rows, target_rows = model.batches(len(x), method["batch"]), model.batches(len(target), method["batch"])

    def run_round() -> int:
        losses = [step(next(source_rows), next(target_rows)) for _ in range(settings["steps"])]
        losses[-1].item()
        return len(losses)

    return [step(first, first).item() for _ in range(settings["checked_steps"])], run_round


def effects(arrays: Arrays, settings: Settings) -> Work:
    """do(X) with the first layer split. It takes the number of queries at a time that is fastest here."""
    method, device = settings["method"], device_of(settings)
    w = {k: torch.tensor(v, device=device) for k, v in arrays.items()}
    means, bank = w["data/x"][:, : settings["dim_r"]], w["readout/bank"]

    @torch.inference_mode()
    def predict(queries: Array, at_once: int) -> Array:
        noise = method["r_noise"] * torch.randn(method["ni"], queries.shape[1], device=device)
        first, last = w["readout/r/weights"], w["readout/output/weights"]
        from_r = F.linear(queries, first, w["readout/r/bias"])[:, None] + F.linear(noise, first)
        # relu(a + b) = max(−a, b) + a saves a pass over the pairs, and softmax is faster along the first axis.
        offsets = F.linear(from_r, last, w["readout/output/bias"])
        pairs = torch.empty(at_once, method["ni"], method["nj"], bank.shape[1], device=device)
        results = []
        for negated, offset in zip((-from_r).split(at_once), offsets.split(at_once)):
            draws = torch.randint(len(bank), (len(offset) * method["nj"],), device=device)
            from_bank = bank.index_select(0, draws).view(len(offset), 1, method["nj"], -1)
            hidden = torch.maximum(negated[:, :, None], from_bank, out=pairs[: len(offset)])
            logits = F.linear(hidden, last) + offset[:, :, None]
            results.append(logits.permute(3, 0, 1, 2).softmax(0).mean((2, 3)).T)
        return torch.cat(results).cpu()

    def seconds(at_once: int) -> float:
        start = time.perf_counter()
        predict(means[:256], at_once)
        return time.perf_counter() - start

    best = min([1, 2, 4, 16, 64] * 2, key=seconds)
    return predict(means[: settings["checked_queries"]], best).flatten().tolist(), lambda: len(predict(means, best))


def features(_: Arrays, settings: Settings) -> Work:
    import timm
    import transformers
    from PIL import Image

    name, device = settings["model"], device_of(settings)
    if name.startswith("timm/"):
        network = timm.create_model("hf_hub:" + name, pretrained=True, num_classes=0)
        network.to(device, memory_format=torch.channels_last).eval()
        transform = timm.data.create_transform(**timm.data.resolve_model_data_config(network))

        def apply(images: list[Array]) -> Array:
            return network(torch.stack([transform(i) for i in images]).to(device, memory_format=torch.channels_last))
    else:
        transformers.logging.disable_progress_bar()
        network = transformers.AutoModel.from_pretrained(name).to(device)
        processor = transformers.AutoImageProcessor.from_pretrained(name)

        def apply(images: list[Array]) -> Array:
            return network(processor(images, return_tensors="pt").pixel_values.to(device)).pooler_output

    paths, at_once = sorted(pathlib.Path(settings["folder"]).glob("*/*.jpg")), 64 if settings["cuda"] else 8

    @torch.inference_mode()
    def extract(count: int) -> Array:
        chunks = (paths[first : min(first + at_once, count)] for first in range(0, count, at_once))
        return torch.cat([apply([Image.open(path).convert("RGB") for path in chunk]) for chunk in chunks]).cpu()

    return extract(1)[0].tolist(), lambda: len(extract(len(paths)))
