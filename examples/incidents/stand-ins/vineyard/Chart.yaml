apiVersion: v2
name: vineyard
description: A stand-in for the Vineyard operator, whose pod needs what its post-install hook leads to
version: 0.1.0
