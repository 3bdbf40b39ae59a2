apiVersion: v2
name: shop
description: A web page that shows the values it was given
version: 0.1.0
