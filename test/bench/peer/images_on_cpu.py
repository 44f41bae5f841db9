"""OpenCV's and Pillow's own CPU code, on one image."""

from collections.abc import Iterator

import cv2
import numpy as np
import PIL.Image

from peer.images import Form, Job, Pixels


def finish() -> None:
    """These peers return when they are done."""


def forms(job: Job, images: Pixels) -> Iterator[Form]:
    image, output, size = images[0], job.output(1), job.to[::-1]
    if job.antialias:
        picture = PIL.Image.fromarray(image)
        method = PIL.Image.Resampling[{"linear": "BILINEAR", "cubic": "BICUBIC"}.get(job.filter, "LANCZOS")]
        yield Form(
            "pillow",
            lambda: picture.resize(size, method),
            lambda: np.asarray(picture.resize(size, method))[None],
        )
    elif job.work == "nv12":
        yield Form(
            "opencv-cpu", lambda: cv2.cvtColor(image, cv2.COLOR_YUV2RGB_NV12, output[0]), lambda: output
        )
    elif job.work == "tensor":
        parameters = cv2.dnn.Image2BlobParams((1 / 255,) * 3, size)
        yield Form(
            "opencv-cpu", lambda: cv2.dnn.blobFromImageWithParams(image, output, parameters), lambda: output
        )
    else:
        method = getattr(cv2, f"INTER_{job.filter.upper()}")
        yield Form(
            "opencv-cpu", lambda: cv2.resize(image, size, output[0], interpolation=method), lambda: output
        )
