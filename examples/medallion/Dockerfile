ARG PYTHON_IMAGE=python:3.11-slim-bookworm
FROM ${PYTHON_IMAGE}
RUN useradd --create-home pipeline
USER pipeline
WORKDIR /home/pipeline

# The installation comes first, so that a change to the pipeline does not repeat it.
COPY environments.py ./
COPY requirements requirements
RUN PIP_NO_CACHE_DIR=1 python3 environments.py

COPY . .
ENTRYPOINT ["python3", "run.py"]
