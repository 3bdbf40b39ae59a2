apiVersion: v2
name: shop
description: A web page that starts only once its database answers
version: 0.1.0
