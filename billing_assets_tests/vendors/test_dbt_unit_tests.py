import subprocess

from billing_assets.build.project import DBT_COMMAND, dbt_environment


def test_dbt_unit_tests_pass(billed, tmp_path):
    """They take their column types from built relations, so they run in a copy of a built workspace."""
    project = billed.copy_to(tmp_path).workspace.state_dir / "dbt"
    command = [*DBT_COMMAND, "test", "--select", "test_type:unit"]
    done = subprocess.run(command, cwd=project, env=dbt_environment(project), capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert "Completed successfully" in done.stdout
