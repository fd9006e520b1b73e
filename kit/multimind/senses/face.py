"""From a picture to a face, and from a face to a label."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import numpy as np
import torch
from PIL import Image

from multimind.extras import need
from multimind.senses.hub import Rater, pretrained, rater

__all__ = ["ENCODER", "face_features", "find_faces"]

ENCODER = "facebook/dinov2-small"
SEARCHED_SIDE = 480
BYSTANDER = 0.4  # a face narrower than this share of the largest is in the background
SIDE, MEAN, STD = 224, (0.485, 0.456, 0.406), (0.229, 0.224, 0.225)  # as DINOv2 was trained


def find_faces(picture: Image.Image) -> list[Image.Image]:
    """The faces that look at the camera, cut out, with the largest first."""
    small = picture.convert("L")
    small.thumbnail((SEARCHED_SIDE, SEARCHED_SIDE))
    found = _detector().detectMultiScale(np.asarray(small), 1.1, 5, minSize=(32, 32))
    boxes: list[np.ndarray] = []
    for x, y, side, _ in sorted(found, key=lambda box: -box[2]):
        middle = np.array([x, y]) + side / 2
        inside = any((box[:2] < middle).all() and (middle < box[2:]).all() for box in boxes)
        if not boxes or (not inside and side >= BYSTANDER * (boxes[0][2] - boxes[0][0])):
            boxes.append(np.array([x, y, x + side, y + side]))
    return [picture.crop(tuple(box * picture.width / small.width)) for box in boxes]


@torch.inference_mode()
def face_features(faces: Sequence[Image.Image], encoder: str = ENCODER) -> np.ndarray:
    """[face, feature]: the encoder's summary of the face, and the mean of the mouth's patches."""
    model, rows = pretrained("AutoModel", encoder), []
    for face in faces:
        pixels = (np.asarray(face.resize((SIDE, SIDE))) / 255 - MEAN) / STD
        states = model(torch.tensor(pixels).float().permute(2, 0, 1)[None]).last_hidden_state[0]
        side = round((len(states) - 1) ** 0.5)
        mouth = states[1:].view(side, side, -1)[side * 5 // 8 :, side // 4 : -side // 4]
        rows.append(torch.cat([states[0], mouth.mean((0, 1))]).numpy())
    return np.array(rows)


def face_rater(name: str = "shipped") -> Rater:
    return rater(name, "face", face_features, _classifier)


def _classifier(name: str) -> tuple[Any, Any]:
    model = pretrained("AutoModelForImageClassification", name)
    processor = pretrained("AutoImageProcessor", name)
    return model, lambda face: processor(face, return_tensors="pt")


@cache
def _detector() -> Any:
    cv2 = need("cv2", "senses", "Finding faces")
    return cv2.CascadeClassifier(cv2.data.haarcascades + "haarcascade_frontalface_alt2.xml")
